# Serves port 8080 of a sandbox in the background, and returns once it listens.
use IO::Socket::INET;
use POSIX 'setsid';
my $server = IO::Socket::INET->new(LocalPort => 8080, Listen => 8, ReuseAddr => 1) or die $!;
exit if fork;
setsid;
open $_, '+<', '/dev/null' for *STDIN, *STDOUT, *STDERR;
while (my $peer = $server->accept) {
    while (<$peer>) { last if /^\r?$/ }
    print $peer "HTTP/1.0 200 OK\r\n\r\nserved by the box\n";
}
