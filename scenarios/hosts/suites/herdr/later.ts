// Preloaded into a plugin, this puts its clock $SECONDS_LATER ahead.
const ahead = Number(process.env.SECONDS_LATER) * 1000;
const realNow = Date.now;
Date.now = () => realNow() + ahead;
globalThis.Date = new Proxy(Date, { construct: (real, args) => Reflect.construct(real, args.length > 0 ? args : [Date.now()]) as Date });
