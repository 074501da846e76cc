# As much of typer as declares. It makes click's objects, as typer does.
import _meshcheck as model
import click
import typer as core
import typer as main

TyperGroup = click.Group
TyperCommand = click.Command


class _Info:
    def __init__(self, kind, given, settings):
        self.kind = kind
        self.given = given
        self.settings = settings


def Option(*given, **settings):
    return _Info(click.Option, given, settings)


def Argument(*given, **settings):
    return _Info(click.Argument, given, settings)


def _parameter(name, annotated, has_default, default, plain_type, choices, is_bool, is_list):
    kind, decls, settings = click.Option if has_default else click.Argument, [], {}
    if annotated is not None:
        if not model.isSketched(annotated):
            return model.unknown
        kind, decls, settings = annotated.kind, annotated.given, annotated.settings
    elif model.isSketched(default):
        kind, decls, settings = default.kind, default.given[1:], default.settings
        has_default = len(default.given) > 0 or "default" in settings
        default = default.given[0] if default.given else settings.get("default")
    settings = {**settings, "default": default, "type": plain_type}
    settings["required"] = (not has_default or model.isBuiltIn(default, "Ellipsis")) and "default_factory" not in settings
    if "parser" in settings or "click_type" in settings:
        settings["type"] = settings.get("click_type")
    elif choices is not None:
        settings["type"] = click.Choice(choices, settings.get("case_sensitive", True))
    elif "min" in settings or "max" in settings:
        span = click.IntRange if model.isBuiltIn(plain_type, "int") else click.FloatRange
        settings["type"] = span(settings.get("min"), settings.get("max"), clamp=settings.get("clamp", False))
    settings["is_flag"] = settings["flag_value"] = None
    if kind == click.Argument:
        return click.Argument([name], **{**settings, "nargs": -1 if is_list else None})
    long = model.dashed(name)
    usual = [long, model.negated(long)] if is_bool else [long]
    return click.Option(decls or usual, **{**settings, "is_flag": True if is_bool else None, "multiple": is_list})


def _parameters(f):
    return model.paramsOf(f) + [_parameter(**each) for each in model.signature(f)]


def _class(cls, plain, settings):
    made = (cls or plain)(**settings)
    if not model.isCommand(made):  # another library's class
        made = plain(**settings)
        model.doubt(made)
    return made


class Typer:
    def __init__(self, name=None, cls=None, callback=None, add_completion=True, **settings):
        self._group = _class(cls, click.Group, {"name": name, **settings})
        self._only = []
        self._has_callback = self._has_groups = False
        self._add_completion = add_completion
        model.standsFor(self, self._group)
        if callback is not None:
            self.callback()(callback)

    def callback(self, cls=None, **settings):
        def decorator(f):
            self._has_callback = True
            self._group.params.extend(_parameters(f))
            self._configure(cls, settings)
            return f
        return decorator

    def _configure(self, cls, settings):
        if cls is not None:
            model.doubt(self._group)
        self._group.context_settings = {**self._group.context_settings, **settings.get("context_settings", {})}
        self._group.hidden = settings.get("hidden", self._group.hidden)
        self._group.chain = settings.get("chain", self._group.chain)

    def command(self, name=None, cls=None, **settings):
        def decorator(f):
            made = _class(cls, click.Command, {"help": model.docOf(f), **settings, "name": name or model.fullName(f), "params": _parameters(f)})
            self._group.add_command(made)
            self._only.append(made)
            return f
        return decorator

    def add_typer(self, other, name=None, cls=None, callback=None, **settings):
        self._has_groups = True
        if not model.isCommand(other):
            self._group.commands[name or model.unknown] = model.unknown
            return
        other._configure(cls, settings)
        if callback is not None:
            other.callback()(callback)
        if name or other._group.name:
            self._group.add_command(other._group, name)
        else:
            other._group.parent = self._group
            self._group.sources.append(other._group)
            if other._has_callback:
                model.doubt(self._group)  # before version 0.14, it was named after its callback

    def __call__(self, *args, **kwargs):
        return get_command(self).main(*args, **kwargs)


def get_command(app):
    # An app with one command, and no callback, is that command.
    is_single = model.isKnown(len(app._only)) and len(app._only) == 1 and not app._has_callback and not app._has_groups
    made = app._only[0] if is_single else app._group
    if is_single:
        made.parent = None
        made.context_settings = made.context_settings or app._group.context_settings
    if app._add_completion:
        for name in ["--install-completion", "--show-completion"]:
            made.params.append(click.Option([model.here(name)], is_flag=False, hidden=True))
    return made


def run(f):
    app = Typer(add_completion=False)
    app.command()(f)
    app()
