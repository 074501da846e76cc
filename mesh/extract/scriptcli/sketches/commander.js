// As much of commander as declares. commander.go reads the objects that it leaves.
const model = require('_meshcheck');

class Argument {
  constructor(name, description) { this.spec = name; this.description = description; }
  choices(values) { this.argChoices = values; return this; }
  argParser(parse) { this.argChoices = undefined; return this; }
  argRequired() { this.required = true; return this; }
  argOptional() { this.required = false; return this; }
  default(value) { this.defaultValue = value; return this; }
}

class Option {
  constructor(flags, description) { this.flags = flags; this.description = description; this.long = model.long; this.short = model.short; }
  choices(values) { this.argChoices = values; return this; }
  argParser(parse) { this.argChoices = undefined; return this; }
  default(value) { this.defaultValue = value; return this; }
  env(name) { this.envVar = name; return this; }
  hideHelp(hide = true) { this.hidden = hide; return this; }
  makeOptionMandatory(mandatory = true) { this.mandatory = mandatory; return this; }
  preset() { return this; }
  conflicts() { return this; }
  implies() { return this; }
  helpGroup() { return this; }
}

class Command {
  constructor(name) {
    model.track(this);
    this._name = name;
    this.args = model.args;
    this.commands = [];
    this.options = [];
    this.registeredArguments = [];
    this._aliases = [];
    this._helpOptions = [];
  }

  createCommand(name) { return new Command(name); }
  createOption(flags, description) { return new Option(flags, description); }
  createArgument(name, description) { return new Argument(name, description); }

  command(nameAndArgs, description, settings) {
    const executable = model.isText(description);
    const command = this.createCommand(model.firstWord(nameAndArgs));
    command.arguments(model.otherWords(nameAndArgs));
    this._register(command, executable ? settings : description);
    command.copyInheritedSettings(this);
    if (executable) {
      command._executableHandler = true;
      command._description = description;
      return this;
    }
    return command;
  }
  addCommand(command, settings) { this._register(command, settings); return this; }
  _register(command, settings = {}) {
    this.commands.push(command);
    command.parent = this;
    command._hidden = settings.hidden || settings.noHelp;
    command._isDefault = settings.isDefault;
    command._executableFile = settings.executableFile;
  }
  copyInheritedSettings(from) {
    this._helpOptions = from._helpOptions;
    this._allowExcessArguments = from._allowExcessArguments;
    this._enablePositionalOptions = from._enablePositionalOptions;
    return this;
  }

  addOption(option) { this.options.push(option); return this; }
  _option(flags, description, parse, value) {
    const option = this.createOption(flags, description);
    option.defaultValue = value ?? parse;
    this.addOption(option);
    return option;
  }
  option(flags, description, parse, value) { this._option(flags, description, parse, value); return this; }
  requiredOption(flags, description, parse, value) { this._option(flags, description, parse, value).mandatory = true; return this; }
  version(version, flags, description) { this.options.push(new Option(flags || model.here('-V, --version'), description)); return this; }
  helpOption(flags) {
    if (model.isText(flags)) this.addHelpOption(new Option(flags));
    return this;
  }
  addHelpOption(option) { this._helpOptions = [option]; return this; }
  helpCommand(nameAndArgs) {
    if (model.isText(nameAndArgs)) this.command(nameAndArgs, { hidden: true }).allowExcessArguments();
    return this;
  }
  addHelpCommand(command) { return model.isCommand(command) ? this.addCommand(command) : this.helpCommand(command); }

  addArgument(argument) { this.registeredArguments.push(argument); return this; }
  argument(name, description) { return this.addArgument(this.createArgument(name, description)); }
  arguments(names) { return this.addArgument(new Argument(names)); }

  name(...given) { if (given.length == 0) return this._name; this._name = given[0]; return this; }
  description(...given) { if (given.length == 0) return this._description; this._description = given[0]; return this; }
  summary(...given) { if (given.length == 0) return this._summary; this._summary = given[0]; return this; }
  alias(...given) { return given.length == 0 ? this._aliases[0] : this.aliases(given); }
  aliases(...given) {
    if (given.length == 0) return this._aliases;
    // After an executable subcommand, the alias is that command's.
    const last = this.commands[this.commands.length - 1];
    (last?._executableHandler == true ? last : this)._aliases.push(...given[0]);
    return this;
  }
  executableDir(folder) { this._executableDir = folder; return this; }

  allowUnknownOption(allow = true) { this._allowUnknownOption = allow; return this; }
  allowExcessArguments(allow = true) { this._allowExcessArguments = allow; return this; }
  enablePositionalOptions(positional = true) { this._enablePositionalOptions = positional; return this; }
  passThroughOptions(passThrough = true) { this._passThroughOptions = passThrough; return this; }
  action(handler) { this._actionHandler = handler; return this; }
  on(event, listener) {
    if (event == 'command:*') this._strayHandler = listener;
    return this;
  }

  parse() { model.run(this); return this; }
  parseAsync() { model.run(this); return this; }
  parseOptions() { return model.parsed; }

  addHelpText() { return this; }
  combineFlagAndOptionalValue() { return this; }
  commandsGroup() { return this; }
  configureHelp() { return this; }
  configureOutput() { return this; }
  exitOverride() { return this; }
  helpGroup() { return this; }
  hook() { return this; }
  nameFromFilename() { return this; }
  optionsGroup() { return this; }
  setOptionValue() { return this; }
  setOptionValueWithSource() { return this; }
  showHelpAfterError() { return this; }
  showSuggestionAfterError() { return this; }
  storeOptionsAsProperties() { return this; }
  usage() { return this; }
}

const program = new Command();
const createCommand = (name) => new Command(name);
const createOption = (flags, description) => new Option(flags, description);
const createArgument = (name, description) => new Argument(name, description);

// Before version 12, the module is itself the program.
const command = program.command.bind(program), option = program.option.bind(program), version = program.version.bind(program);
const name = program.name.bind(program), description = program.description.bind(program), usage = program.usage.bind(program);
const on = program.on.bind(program), parse = program.parse.bind(program), parseAsync = program.parseAsync.bind(program);
module.exports = Object.assign(program, { program, Command, Option, Argument });
