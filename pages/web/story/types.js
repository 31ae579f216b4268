// What the server tells the story. Topics are numbers, and -1 is none.

/**
 * @typedef {import("../shares.js").Send} Send
 * @typedef {{name: string, colour: string}} Topic
 * @typedef {{topics: Topic[], passage: Passage, scores: Scores, mixups: Mixups, suspects: Suspects | null}} Story
 */

/**
 * @typedef {object} Passage As `analysis/walkthrough.py` describes it.
 * @property {string[]} words
 * @property {[number, number]} focus
 * @property {boolean} isCut
 * @property {number} label The gold label of the sentence in focus.
 * @property {boolean} hasMore Whether it has further topics, beside `label`.
 * @property {{link: string, place: {document: string}} | null} source Null for a pasted text.
 * @property {number} sentenceTopic
 * @property {[number, number]} pair
 * @property {(number | null)[]} leads How much more each word adds to the first of `pair` than to the second.
 * @property {[string, number][][]} topWords
 * @property {number[]} alone
 * @property {number} aloneChanges
 * @property {number} stayShare
 * @property {number[]} leading The topics of `transitions` and of `probabilities`.
 * @property {number[][]} transitions
 * @property {number[][]} probabilities By topic, then by word.
 * @property {number[]} viterbi
 * @property {number[][]} posterior By step of α, then by word.
 * @property {number[]} changes By step of α.
 */

/**
 * @typedef {object} Scores Lists run over the steps of α.
 * @property {string[]} alphas
 * @property {number[]} accuracy
 * @property {number[]} changes
 * @property {number | null} baseline MaxEnt's accuracy.
 * @property {number | null} ours The default model's, once it is trained.
 */

/**
 * @typedef {object} Mixups
 * @property {{topics: [number, number], pvo: number, rate: number}[]} pairs The most confused first.
 * @property {{low: number, high: number, rate: number}[]} thirds
 * @property {number | null} correlation
 * @property {boolean} isForetold
 * @property {number} leftOut How many small topics are in no pair.
 */

/**
 * @typedef {object} Suspects
 * @property {[number, number]} pair
 * @property {boolean} isPapers Whether these are the two that the paper suspects.
 * @property {number[][]} positions
 * @property {string | null} habit
 * @property {number} openings
 * @property {number} likeOther
 * @property {string | null} example Null unless enough of the openings read like the other topic.
 * @property {Record<string, import("../shares.js").Link>} links
 */

/**
 * @typedef {object} Slide
 * @property {string} title
 * @property {unknown[]} lead
 * @property {HTMLElement} picture
 * @property {string} papers What in it is the paper's.
 * @property {string} ours
 * @property {boolean} [isOfCorpus] Whether it shows nothing of the passage.
 * @property {(key: string) => boolean} [press] Returns whether it used the key.
 */

export {};
