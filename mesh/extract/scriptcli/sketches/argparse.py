# As much of argparse as declares. argparse.go reads the objects that it leaves.
import _meshcheck as model

SUPPRESS = "==SUPPRESS=="
OPTIONAL = "?"
ZERO_OR_MORE = "*"
ONE_OR_MORE = "+"
PARSER = "A..."
REMAINDER = "..."


class Action:
    def __init__(self, option_strings, dest=None, nargs=None, const=None, default=None, type=None, choices=None,
                 required=False, help=None, metavar=None, deprecated=False, **others):
        self.option_strings = option_strings
        self.dest = dest
        self.nargs = nargs
        self.default = default
        self.type = type
        self.choices = choices
        self.required = required
        self.help = help
        self.deprecated = deprecated


class _StoreAction(Action):
    pass


class _AppendAction(Action):
    _kind = "list"


class _StoreConstAction(Action):
    _kind = "bool"


class _CountAction(Action):
    _kind = "count"


class BooleanOptionalAction(_StoreConstAction):
    _negatable = True


_StoreTrueAction = _StoreFalseAction = _AppendConstAction = _HelpAction = _VersionAction = _StoreConstAction
_ExtendAction = _AppendAction

_ACTIONS = {
    "store": _StoreAction, "append": _AppendAction, "extend": _AppendAction, "count": _CountAction,
    "store_const": _StoreConstAction, "store_true": _StoreConstAction, "store_false": _StoreConstAction,
    "append_const": _StoreConstAction, "help": _StoreConstAction, "version": _StoreConstAction,
}


class _SubParsersAction(Action):
    def __init__(self, parser):
        super().__init__([])
        self._parser = parser
        self._parser_class = parser.__class__
        self.choices = {}

    def add_parser(self, name, aliases=None, deprecated=False, **settings):
        parser = self._parser_class(**settings)
        if not model.isCommand(parser):  # another library's class
            parser = ArgumentParser(**settings)
            model.doubt(parser)
        parser._name = name
        parser._aliases = aliases
        parser._help = settings.get("help")
        parser._deprecated = deprecated
        parser.parent = self._parser
        self.choices[name] = parser
        self._parser._commands.append(parser)
        return parser


class _ActionsContainer:
    def add_argument(self, *names, action=None, **settings):
        if model.isText(action):
            action = _ACTIONS[action] if model.isKnown(action) and action in _ACTIONS else model.unknown
        made = (_StoreAction if action is None else action)(option_strings=names, **{"dest": None, **settings})
        if not model.isSketched(made):  # another library's action, or one that was registered by name
            made = Action(names, **{**settings, "nargs": model.unknown, "choices": None})
        return self._add_action(made)

    def _add_action(self, action):
        self._actions.append(action)
        return action

    def add_argument_group(self, *args, **kwargs):
        return _ArgumentGroup(self)

    def add_mutually_exclusive_group(self, *args, **kwargs):
        return _ArgumentGroup(self)

    def set_defaults(self, **defaults):
        pass

    def register(self, *args):
        pass


class _ArgumentGroup(_ActionsContainer):
    def __init__(self, container):
        self._actions = container._actions
        model.standsFor(self, container)


class ArgumentParser(_ActionsContainer):
    def __init__(self, prog=None, usage=None, description=None, epilog=None, parents=None, formatter_class=None, prefix_chars="-",
                 fromfile_prefix_chars=None, argument_default=None, conflict_handler=None, add_help=True, allow_abbrev=True, **others):
        model.track(self)
        self.prog = prog
        self.description = description
        self.prefix_chars = prefix_chars
        self.fromfile_prefix_chars = fromfile_prefix_chars
        self.allow_abbrev = allow_abbrev
        self._actions = []
        self._commands = []
        self._optionals = self._positionals = _ArgumentGroup(self)
        for each in parents or []:
            self._actions.extend(each._actions)
            self._commands.extend(each._commands)
            model.inherit(self, each)

    def add_subparsers(self, parser_class=None, action=None, **settings):
        made = _SubParsersAction(self)
        made._parser_class = parser_class or made._parser_class
        model.standsFor(made, self)
        if action is not None:
            model.doubt(self)
        return made

    def parse_args(self, args=None, namespace=None):
        return model.run(self)

    def parse_known_args(self, args=None, namespace=None):
        return model.run(self, True)

    parse_intermixed_args = parse_args
    parse_known_intermixed_args = parse_known_args
