// The host keeps compiled masks and patterns in numbered slots. This decides which goes where.
const capacity = 256;

class Slots {
  constructor() {
    this.numbers = new Map();
  }

  // The slot for a key, good until the next call. `fill(slot)` compiles into a new one.
  get(key, fill) {
    let slot = this.numbers.get(key);
    if (slot === undefined) {
      if (this.numbers.size === capacity) this.numbers.clear();
      slot = this.numbers.size;
      fill(slot);
      this.numbers.set(key, slot);
    }
    return slot;
  }
}

// A function of one text that remembers its recent results.
function remembering(make) {
  const results = new Map();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size === capacity) results.clear();
      results.set(key, (result = make(key)));
    }
    return result;
  };
}

return { Slots, remembering };
