// The mouse on the text: click to select, drag over words for a span or over sentences for a run, hover for details.

const DRAG_PIXELS = 5;

export function listenToPointer(reader, signal) {
  const { sheet, cursor, wordCard, root } = reader;
  let press = null;

  function under({ target }) {
    const column = target.closest(".texts > p");
    const model = column ? [...column.parentNode.children].indexOf(column) : 0;
    return { row: target.closest(".row")?.row, word: target.closest(".word")?.word, model };
  }

  sheet.body.onpointerdown = (event) => {
    const { row, word } = under(event);
    if (event.button !== 0 || !row || event.target.closest("button")) return;
    root.focus({ preventScroll: true });
    if (event.shiftKey) {
      event.preventDefault();
      cursor.extendTo(row, false);
    } else {
      press = { row, word, x: event.clientX, y: event.clientY };
      cursor.select(row, row, false);
      row.pointedTopic = event.target.closest(".labels .topic")?.topic ?? row.pointedTopic;
    }
    reader.paint();
  };

  sheet.body.onpointermove = (event) => {
    const { row, word, model } = under(event);
    if (!event.buttons) press = null;
    if (!press) return word === undefined ? wordCard.hide() : wordCard.hover(row, word, model);
    if (!row || Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_PIXELS) return;
    press.isDrag = true;
    if (row !== press.row) cursor.extendTo(row, false);
    else if (word !== undefined && press.word !== undefined) cursor.selectWords(row, press.word, word, true);
    reader.paint();
  };

  sheet.body.onpointerup = (event) => {
    if (press && !press.isDrag && press.word !== undefined) {
      cursor.selectWords(press.row, press.word, press.word, false);
      const { model } = under(event);
      reader.paint();
      wordCard.show(press.row, press.word, model);
    }
    press = null;
  };

  sheet.body.onclick = (event) => {
    if (!event.target.closest(".suggestion")) return;
    const { row } = under(event);
    if (!cursor.rows.includes(row)) cursor.select(row, row, false);
    reader.actions.accept();
    reader.paint();
  };

  // After a drag of α the arrows are the text's again. Later, so that the slider reports its value first.
  reader.toolbar.slider.input.onpointerup = () => setTimeout(() => root.focus({ preventScroll: true }));

  // As after n or p: until the other document arrives, keys label nothing.
  const turned = ({ target }) => {
    if (!target.closest?.(":is(.st-key-Next, .st-key-Previous) button:enabled")) return;
    cursor.select(null, null, false);
    root.focus({ preventScroll: true });
    reader.paint();
  };
  addEventListener("click", turned, { capture: true, signal });

  sheet.body.onpointerleave = () => wordCard.hide();
}
