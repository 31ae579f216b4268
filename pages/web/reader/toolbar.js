// What stays above the text: α with its live counts and the strips of a document, or the progress of a queue.
import { AlphaSlider } from "../alpha.js";
import { counted, el, fill, refill } from "../dom.js";
import { Strips } from "./strips.js";

const figure = (name, value, meaning, title) =>
  el(`div.figure.${name}`, { title }, el("b", {}, value), el("small", {}, meaning));

export class Toolbar {
  constructor(reader) {
    this.reader = reader;
    this.slider = new AlphaSlider(reader.send, () => {
      reader.wordCard.hide();
      reader.paint({ isDragging: true });
    });
    this.figures = el("div.figures");
    this.buttons = el("div.buttons");
    this.strips = new Strips(reader);
    this.columns = el("div.columns");
    this.controls = el("div.controls", {}, this.slider.node, this.figures, this.buttons);
    this.node = el("div.toolbar", {}, this.controls, this.strips.node, this.columns);
  }

  update() {
    const { data, sheet } = this.reader;
    const { node: view } = this.reader.view;
    if (!view.isConnected) data.queue ? this.controls.append(view) : this.columns.before(view);
    this.slider.node.hidden = !data.alpha;
    this.strips.node.hidden = Boolean(data.queue);
    this.columns.hidden = data.models.length < 2;
    if (data.alpha)
      this.slider.update(
        data.alpha,
        data.alpha.names.map((_, step) => sheet.tally.predicted(0, step).changes),
      );
    if (!data.queue) this.strips.update();
    const names = data.queue?.buttons ?? [];
    this.buttons.hidden = !names.length;
    if (this.buttons.textContent !== names.join(""))
      fill(
        this.buttons,
        names.map((name) => el("button.leads-away", { onclick: () => this.reader.send("press", name) }, name)),
      );
  }

  paint() {
    if (this.reader.data.queue) return refill(this.figures, this.#queueFigures());
    refill(this.figures, this.#documentFigures());
    if (!this.columns.hidden)
      refill(
        this.columns,
        this.reader.data.models.map((name, model) => this.#columnHead(name, model)),
      );
    this.strips.paint();
  }

  #agreement(model) {
    const { labelled, agreeing } = this.reader.sheet.tally.agreement(model, this.reader.step);
    const title = `${agreeing} of ${counted(labelled, "labelled sentence")}`;
    return labelled > 0 && { share: `${Math.round((100 * agreeing) / labelled)}%`, title };
  }

  #columnHead(name, model) {
    const { sheet, step } = this.reader;
    const agreement = this.#agreement(model);
    const said = [
      agreement && `${agreement.share} agree with gold`,
      `${counted(sheet.tally.predicted(model, step).changes, "change")} in sentences`,
    ];
    return el("div", {}, el("b", {}, name), el("span.muted", {}, said.filter(Boolean).join(" · ")));
  }

  #documentFigures() {
    const { sheet, step } = this.reader;
    if (!sheet.rows[0]?.reading()) return [];
    if (!this.columns.hidden) {
      const differing = sheet.tally.differing(step);
      return figure(
        "differing",
        `${differing} of ${sheet.rows.length}`,
        "sentences differ (≠)",
        "The two models give them different topics",
      );
    }
    const { changes, shifts } = sheet.tally.predicted(0, step);
    const agreement = !this.reader.data.guess && this.#agreement(0);
    return [
      this.#guessFigure(),
      this.#doubtsFigure(),
      figure(
        "changes",
        `${changes}`,
        changes === 1 ? "change in a sentence" : "changes in sentences",
        `Besides ${counted(shifts, "boundary shift")}, drawn quietly`,
      ),
      agreement && figure("agreement", agreement.share, "agree with gold", agreement.title),
    ];
  }

  #doubtsFigure() {
    const { data, sheet } = this.reader;
    if (!data.isAudited) return null;
    const open = sheet.tally.asking.size;
    const title = "Labels that a model doubts, and that nobody has reviewed";
    return figure(open ? "doubts.some" : "doubts", open.toLocaleString("en"), open === 1 ? "likely error (≠)" : "likely errors (≠)", title);
  }

  #guessFigure() {
    const { guess } = this.reader.data;
    return guess && figure("guess", "A guess", guess.source);
  }

  #queueFigures() {
    const { data, sheet, cursor } = this.reader;
    const [row] = cursor.rows;
    const inCard = (card) => card.rows.filter((one) => one.isFocus && (!row || one.index <= row.index)).length;
    const card = row?.card ?? sheet.cards.at(-1);
    const here = card ? card.before + Math.max(1, inCard(card)) : 0;
    const place = figure(
      "place",
      `${here.toLocaleString("en")} of ${data.queue.sentences.toLocaleString("en")}`,
      row ? "sentences" : "at the end",
    );
    if (data.queue.cardsAhead) {
      const done = sheet.rows.filter((one) => one.isFocus && one.state.topics).length;
      return [figure("place", (data.guess.labelledElsewhere + done).toLocaleString("en"), "labelled"), this.#guessFigure()];
    }
    if (!data.queue.rate) return [place, this.#guessFigure()];
    const { hits, most, isSpent } = data.queue.rate;
    const found = hits.filter(Boolean).length;
    const marks = Array.from({ length: most }, (_, at) =>
      el(at < hits.length ? (hits[at] ? "i.hit" : "i.miss") : "i"),
    );
    const rate = hits.length ? `${Math.round((100 * found) / hits.length)}%` : "–";
    const meaning = hits.length
      ? `${found} of the last ${hits.length} decided were ${data.queue.hit}`
      : "recent hit rate";
    return [
      place,
      figure("hit-rate", rate, meaning),
      el("div.hits", {}, marks),
      isSpent && el("span.muted", {}, "Few hits are left: a good place to stop."),
    ];
  }
}
