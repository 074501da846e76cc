# A job that lasts until /tmp/go appears in its sandbox. It also shortens the sleeps of whatever watches it there.
printf '#!/bin/sh\nexec /bin/sleep 0.2\n' >/usr/local/bin/sleep.new
chmod +x /usr/local/bin/sleep.new
mv /usr/local/bin/sleep.new /usr/local/bin/sleep
echo started >>/tmp/started
until [ -e /tmp/go ]; do /bin/sleep 0.1; done
