// SPDX-License-Identifier: GPL-2.0
// Tables of integers that stay fast with millions of entries.

/** Gives pairs of integers ids that count from 0. A Map takes several times as long for a million. */
export class PairIndex {
	/** @type {number[]} */
	firsts = [];

	/** @type {number[]} */
	seconds = [];

	slots = new Int32Array(1024).fill(-1);

	/**
	 * @param {number} first
	 * @param {number} second
	 */
	slotOf(first, second) {
		const { slots, firsts, seconds } = this;
		const hash = Math.imul(first, 0x9e3779b1) + Math.imul(second, 0x85ebca6b);
		for (let slot = hash ^ (hash >>> 15); ; slot++) {
			slot &= slots.length - 1;
			const id = slots[slot];
			if (id < 0 || (firsts[id] === first && seconds[id] === second)) return slot;
		}
	}

	/**
	 * @param {number} first
	 * @param {number} second
	 */
	id(first, second) {
		const slot = this.slotOf(first, second);
		if (this.slots[slot] >= 0) return this.slots[slot];
		const id = (this.slots[slot] = this.firsts.push(first) - 1);
		this.seconds.push(second);
		if (2 * id > this.slots.length) {
			this.slots = new Int32Array(4 * this.slots.length).fill(-1);
			for (let old = 0; old <= id; old++) this.slots[this.slotOf(this.firsts[old], this.seconds[old])] = old;
		}
		return id;
	}
}

/**
 * A prefix tree of labels, whose entries are numbered as they are added. Most entries have one child, so only the
 * later ones are looked up by hash.
 */
export class PrefixTree {
	size = 1;
	parents = new Int32Array(1024);
	labels = new Int32Array(1024);
	firstChildren = new Int32Array(1024);
	index = new PairIndex();

	/** @type {number[]} by their ids in the index */
	laterChildren = [];

	/**
	 * @param {number} parent
	 * @param {number} label
	 */
	add(parent, label) {
		if (this.size === this.parents.length) {
			for (const name of /** @type {const} */ (["parents", "labels", "firstChildren"])) {
				const longer = new Int32Array(2 * this.size);
				longer.set(this[name]);
				this[name] = longer;
			}
		}
		this.parents[this.size] = parent;
		this.labels[this.size] = label;
		return this.size++;
	}

	/**
	 * @param {number} parent
	 * @param {number} label
	 */
	below(parent, label) {
		const first = this.firstChildren[parent] || this.add(parent, label);
		this.firstChildren[parent] = first;
		if (this.labels[first] === label) return first;
		return (this.laterChildren[this.index.id(parent, label)] ??= this.add(parent, label));
	}
}
