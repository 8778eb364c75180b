// JavaScript's own Date: Rhino's text for it, and the run's time zone where that is not the machine's.
const { dateMask } = require("masks");
const { zoneOf } = require("zones");

const parts = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];

function formatted(pattern) {
  return function () {
    const time = this.getTime();
    return Number.isNaN(time)
      ? "Invalid Date"
      : dateMask(pattern, "en_US").format(time).replace("GMT+0000", "GMT-0000");
  };
}

function inZone(zone, hide) {
  const toWall = (time) => (Number.isNaN(time) ? time : zone.wall(time));
  const fromWall = (wall) => (Number.isNaN(wall) ? wall : zone.fromWall(wall));
  const machineOffset = Date.prototype.getTimezoneOffset;
  const methods = {
    getTimezoneOffset() {
      return (this.getTime() - toWall(this.getTime())) / 60000;
    },
    getYear() {
      return this.getFullYear() - 1900;
    },
  };
  for (const part of [...parts, "Day"]) {
    methods[`get${part}`] = function () {
      return new Date(toWall(this.getTime()))[`getUTC${part}`]();
    };
  }
  for (const part of parts) {
    methods[`set${part}`] = function (...values) {
      return this.setTime(fromWall(new Date(toWall(this.getTime()))[`setUTC${part}`](...values)));
    };
  }
  hide(Date.prototype, methods);

  const parse = (text) => {
    const time = Date.parse(text);
    const hasZone = /^\d{4}-\d\d-\d\d$|\dZ$|\b(?:GMT|UTC?|[ECMP][SD]T)\b|:\d\d(?:\.\d+)? ?[+-]\d/.test(text);
    return hasZone ? time : fromWall(time - machineOffset.call(new Date(time)) * 60000);
  };
  const construct = (_, values) => {
    if (values.length > 1) return new Date(fromWall(Date.UTC(...values)));
    return typeof values[0] === "string" || values[0] instanceof String
      ? new Date(parse(values[0]))
      : new Date(...values);
  };
  return new Proxy(Date, { construct, get: (target, name) => (name === "parse" ? parse : target[name]) });
}

function install(hide) {
  hide(Date.prototype, {
    toString: formatted("EEE MMM dd yyyy HH:mm:ss 'GMT'Z (zzz)"),
    toDateString: formatted("EEE MMM dd yyyy"),
    toTimeString: formatted("HH:mm:ss 'GMT'Z (zzz)"),
    toLocaleString: formatted("MMMM d, yyyy h:mm:ss a z"),
    toLocaleDateString: formatted("MMMM d, yyyy"),
    toLocaleTimeString: formatted("h:mm:ss a z"),
  });
  return host.zone === "" ? Date : inZone(zoneOf(), hide);
}

return { install };
