# As much of click as declares. click.go reads the objects that it leaves.
import _meshcheck as model
import click as core
import click as decorators
import click as types


class ParamType:
    pass


class Choice(ParamType):
    def __init__(self, choices, case_sensitive=True):
        self.choices = choices
        self.case_sensitive = case_sensitive


class IntRange(ParamType):
    def __init__(self, min=None, max=None, min_open=False, max_open=False, clamp=False):
        self.min = min
        self.max = max
        self.min_open = min_open
        self.max_open = max_open
        self.clamp = clamp


class FloatRange(IntRange):
    pass


class Tuple(ParamType):
    def __init__(self, types):
        self.types = types


class Parameter:
    def __init__(self, param_decls=None, type=None, required=None, default=None, nargs=None, multiple=False, is_eager=False,
                 envvar=None, deprecated=False, is_flag=None, flag_value=None, count=False, prompt=False, prompt_required=True, _confirms=False,
                 help=None, hidden=False, **others):
        self.opts = param_decls
        self.type = type
        self.required = required
        self.default = default
        self.nargs = nargs
        self.multiple = multiple
        self.is_eager = is_eager
        self.envvar = envvar
        self.deprecated = deprecated
        self.is_flag = is_flag
        self.flag_value = flag_value
        self.count = count
        self._confirms = _confirms
        self.prompt = prompt
        self.prompt_required = prompt_required
        self.help = help
        self.hidden = hidden


class Option(Parameter):
    param_type_name = "option"


class Argument(Parameter):
    param_type_name = "argument"


class Command:
    allow_extra_args = False
    allow_interspersed_args = True
    ignore_unknown_options = False

    def __init__(self, name=None, context_settings=None, callback=None, params=None, help=None, short_help=None,
                 hidden=False, deprecated=False, **others):
        model.track(self)
        self.name = name
        self.context_settings = context_settings or {}
        self.callback = callback
        self.params = [] if params is None else params
        self.help = help
        self.short_help = short_help
        self.hidden = hidden
        self.deprecated = deprecated

    def main(self, args=None, prog_name=None, **extra):
        self._prog_name = prog_name
        self._extra = extra
        return model.run(self)

    def __call__(self, *args, **kwargs):
        return self.main(*args, **kwargs)


class Group(Command):
    command_class = None
    group_class = None

    def __init__(self, name=None, commands=None, chain=False, **attrs):
        super().__init__(name, **attrs)
        self.chain = chain
        self.commands = {}
        self.sources = []
        if model.isRecord(commands):
            self.commands = commands
        else:
            for each in commands or []:
                self.add_command(each)

    def add_command(self, cmd, name=None):
        self.commands[name or cmd.name] = cmd
        cmd.parent = self

    def command(self, name=None, cls=None, **attrs):
        return _command(name, cls or self.command_class, Command, attrs, self)

    def group(self, name=None, cls=None, **attrs):
        own = self.__class__ if model.isBuiltIn(self.group_class, "type") else self.group_class
        return _command(name, cls or own, Group, attrs, self)

    def result_callback(self, replace=False):
        return _unchanged


class CommandCollection(Group):
    def __init__(self, name=None, sources=None, **attrs):
        super().__init__(name, **attrs)
        self.sources = sources or []

    def add_source(self, group):
        self.sources.append(group)


# From click-default-group.
class DefaultGroup(Group):
    def __init__(self, *args, default=None, **attrs):
        super().__init__(*args, **attrs)
        self.default_cmd_name = default

    def set_default_command(self, command):
        self.add_command(command)
        self.default_cmd_name = command.name

    def command(self, *args, default=False, **attrs):
        make = super().command(*args, **attrs)
        if not default:
            return make

        def decorator(f):
            made = make(f)
            self.set_default_command(made)
            return made
        return decorator


BaseCommand = RichCommand = Command
MultiCommand = RichGroup = Group


def _command(name, cls, plain, attrs, parent=None):
    bare = name if model.isFunction(name) else None  # written with no parentheses
    if bare is not None:
        name = None

    def decorator(f):
        settings = {"help": model.docOf(f), **attrs}
        settings["name"] = name or model.commandName(f)
        settings["params"] = attrs.get("params", []) + model.paramsOf(f)
        made = (cls or plain)(callback=f, **settings)
        if not model.isCommand(made):  # another library's class
            made = plain(callback=f, **settings)
            model.doubt(made)
        made._derived_name = None if name else model.fullName(f)
        if parent is not None:
            parent.add_command(made)
        return made
    return decorator if bare is None else decorator(bare)


def command(name=None, cls=None, **attrs):
    return _command(name, cls, Command, attrs)


def group(name=None, cls=None, **attrs):
    return _command(name, cls, Group, attrs)


def _parameter(decls, cls, plain, attrs):
    def decorator(f):
        made = (cls or plain)(decls, **attrs)
        if not model.isSketched(made):  # another library's class
            made = plain(decls, **{**attrs, "nargs": model.unknown, "type": None})
        if model.isCommand(f):
            f.params.append(made)
        else:
            model.addParam(f, made)
        return f
    return decorator


def option(*decls, cls=None, **attrs):
    return _parameter(decls, cls, Option, attrs)


def argument(*decls, cls=None, **attrs):
    return _parameter(decls, cls, Argument, attrs)


def confirmation_option(*decls, **attrs):
    return option(*(decls or [model.here("--yes")]), **{"is_flag": True, "_confirms": True, **attrs})


def password_option(*decls, **attrs):
    return option(*(decls or [model.here("--password")]), **attrs)


def version_option(version=None, *decls, **attrs):
    return option(*(decls or [model.here("--version")]), is_flag=True, is_eager=True)


def help_option(*decls, **attrs):
    return option(*(decls or [model.here("--help")]), is_flag=True, hidden=True)


def _unchanged(f):
    return f


pass_context = pass_obj = _unchanged


def make_pass_decorator(*args, **kwargs):
    return _unchanged


def rich_config(*args, **kwargs):
    return _unchanged
