// The workbench's side panel. Whatever comes from the user's data is set as text, never as markup.

const MAX_UPLOAD_BYTES = 9_000_000; // Jupyter drops the connection on a message over 10 MiB.
const REPLIES = [["Yes", "y", true], ["No", "n", false], ["Don't know", "?", null]];
const IN_WORDS = new Map([[true, "same group"], [false, "different groups"], [null, "don't know"]]);

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

class SidebarView {
  constructor(model, root) {
    Object.assign(this, { model, root, pages: {}, tabs: {} });
    root.classList.add("cl-sidebar");
    const bar = add(root, "div", { className: "cl-tabs", role: "tablist" });
    for (const name of ["Question", "Clusters", "Answers", "Columns", "Files"]) {
      this.tabs[name] = add(bar, "button", { textContent: name, role: "tab", onclick: () => this.turnTo(name) });
      this.pages[name] = add(root, "div", { className: "cl-page", role: "tabpanel", ariaLabel: name, tabIndex: 0 });
    }
    this.note = add(root, "div", { className: "cl-note", ariaLive: "polite" });
    this.cards = add(this.pages.Question, "div", { className: "cl-cards" });
    this.clash = add(this.pages.Question, "div", { className: "cl-clash" });
    const replies = add(this.pages.Question, "div", { className: "cl-replies" });
    add(replies, "b", { textContent: "Same group?" });
    for (const [name, key, reply] of REPLIES) {
      const button = add(replies, "button", { textContent: name, ariaLabel: name, onclick: () => this.reply(reply) });
      add(button, "kbd", { textContent: key.toUpperCase() });
    }
    this.drawFiles();
    this.turnTo("Question");
    this.drawers = {
      question: () => this.drawQuestion(),
      clusters: () => this.drawClusters(),
      answers: () => this.drawAnswers(),
      broken: () => this.drawAnswers(),
      columns: () => this.drawColumns(),
      note: () => (this.note.textContent = model.get("note")),
      handled: () => {
        root.ariaBusy = false;
        this.tickColumns();
      },
    };
    for (const [name, draw] of Object.entries(this.drawers)) {
      model.on(`change:${name}`, draw);
      draw();
    }
    this.press = this.press.bind(this);
    document.addEventListener("keydown", this.press, true); // Before JupyterLab, for which Y means "make it code".
  }

  close() {
    for (const [name, draw] of Object.entries(this.drawers)) this.model.off(`change:${name}`, draw);
    document.removeEventListener("keydown", this.press, true);
  }

  turnTo(chosen) {
    this.page = chosen;
    for (const name in this.pages) {
      this.pages[name].hidden = name !== chosen;
      this.tabs[name].ariaSelected = name === chosen;
    }
  }

  send(message, buffers) {
    this.root.ariaBusy = true;
    this.model.send(message, undefined, buffers);
  }

  reply(reply) {
    const { pair } = this.model.get("question");
    if (pair) this.send({ kind: "answer", pair, reply });
  }

  press(event) {
    if (!this.root.closest(".cl-lab")?.contains(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("select, input:not([type=checkbox])")) return;
    const key = event.key.toLowerCase(), chosen = REPLIES.find((entry) => entry[1] === key);
    if (!chosen && key !== "u") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (!chosen) this.send({ kind: "undo" });
    else if (this.page === "Question") this.reply(chosen[2]);
    else {
      this.turnTo("Question"); // Nobody should answer about rows that are out of sight.
      this.tabs.Question.focus();
    }
  }

  drawQuestion() {
    const { pair, fields, pictures, clash = [] } = this.model.get("question");
    this.cards.replaceChildren();
    this.cards.scrollTop = 0;
    this.clash.replaceChildren();
    this.clash.hidden = !clash.length;
    this.clash.role = clash.length ? "alert" : null;
    if (clash.length) {
      add(this.clash, "b", { textContent: "These answers cannot all be true. Remove the wrong one." });
      for (const position of clash) this.drawAnswer(this.clash, position);
    }
    if (!pair) return void add(this.cards, "p", { textContent: "There is no question to ask now." });
    const table = add(this.cards, "table"), head = add(table, "tr");
    const named = !pictures.length && fields.length > 1;
    if (named) add(head, "td");
    for (const row of pair) add(head, "th", { textContent: `row ${row}`, scope: "col" });
    if (pictures.length) {
      const line = add(table, "tr");
      pictures.forEach((src, side) => add(add(line, "td"), "img", { src, alt: `The picture in row ${pair[side]}` }));
    }
    const tip = "To ask about other rows, click two points. U takes an answer back.";
    add(this.cards, "p", { className: "cl-unused", textContent: tip });
    for (const { name, values, used } of fields) {
      const line = add(table, "tr", { className: used ? "" : "cl-unused" });
      if (named) add(line, "th", { textContent: name, title: used ? name : `${name} (not used to cluster)`, scope: "row" });
      for (const value of values) add(line, "td", { textContent: value });
    }
  }

  drawAnswer(parent, position) {
    const [i, j, reply] = this.model.get("answers")[position] ?? [];
    const line = add(parent, "div", { className: "cl-answer" });
    const text = add(line, "span", { textContent: `${position + 1}. Rows ${i} and ${j}: ${IN_WORDS.get(reply)}` });
    if (parent !== this.clash && this.model.get("broken").includes(position)) add(text, "b", { textContent: " not kept" });
    const onclick = () => {
      this.pages[this.page].focus({ preventScroll: true }); // The button is about to go, and the keys with it.
      this.send({ kind: "remove", position, answer: [i, j, reply] });
    };
    add(line, "button", { textContent: "Remove", ariaLabel: `Remove answer ${position + 1}`, onclick });
  }

  drawAnswers() {
    const page = this.pages.Answers, count = this.model.get("answers").length;
    page.replaceChildren();
    if (!count) add(page, "p", { textContent: "No answers yet." });
    for (let position = count - 1; position >= 0; position--) this.drawAnswer(page, position);
  }

  drawClusters() {
    this.pages.Clusters.replaceChildren();
    for (const { title, colors, traits, pictures } of this.model.get("clusters")) {
      const card = add(this.pages.Clusters, "div", { className: "cl-cluster" });
      card.style.setProperty("--on-light", colors[0]);
      card.style.setProperty("--on-dark", colors[1]);
      add(add(card, "div"), "b", { textContent: title });
      for (const trait of traits) add(card, "div", { textContent: trait });
      for (const src of pictures) add(card, "img", { src, alt: `A typical picture of ${title}` });
    }
  }

  drawColumns() {
    const page = this.pages.Columns, { choices = [], notes = [] } = this.model.get("columns");
    if (page.contains(document.activeElement)) page.focus({ preventScroll: true });
    const scrolled = page.scrollTop;
    page.replaceChildren();
    const onchange = () =>
      this.send({ kind: "columns", names: choices.filter((_, i) => this.boxes[i].checked).map(({ name }) => name) });
    this.boxes = choices.map(({ name, allowed, note }) => {
      const label = add(page, "label", { className: "cl-column" });
      const box = add(label, "input", { type: "checkbox", disabled: !allowed, ariaLabel: name, onchange });
      const text = add(label, "span");
      add(text, "b", { textContent: `${name} ` });
      add(text, "span", { className: "cl-unused", textContent: note });
      return box;
    });
    add(page, "p", { className: "cl-unused", textContent: notes.join(" ") });
    page.scrollTop = scrolled;
    this.tickColumns();
  }

  // Also after a refused change, when the ticks must go back to what is in use.
  tickColumns() {
    this.model.get("columns").choices?.forEach(({ used }, i) => (this.boxes[i].checked = used));
  }

  drawFiles() {
    const page = this.pages.Files;
    add(page, "b", { textContent: "Open your own data" });
    add(page, "p", { textContent: "Upload a CSV, TSV or xlsx file, or name a file or a folder of pictures." });
    const chooser = add(page, "input", { type: "file", accept: ".csv,.tsv,.txt,.dat,.xlsx", ariaLabel: "Upload a file" });
    chooser.onchange = async () => {
      const [file] = chooser.files;
      if (file?.size > MAX_UPLOAD_BYTES) {
        this.note.textContent = "That is over 9 MB. Drag it into JupyterLab's file list instead, and type its name here.";
      } else if (file) this.send({ kind: "upload", name: file.name }, [await file.arrayBuffer()]);
      chooser.value = "";
    };
    const form = add(page, "form");
    const path = add(form, "input", { type: "text", placeholder: "birds.csv", ariaLabel: "Name of a file", required: true });
    add(form, "button", { textContent: "Open" });
    form.onsubmit = (event) => {
      event.preventDefault();
      this.send({ kind: "open", path: path.value });
    };
    add(page, "b", { textContent: "Take the result with you" });
    add(page, "p", { textContent: "A new folder gets the table with a cluster column, the pairs, and Python that repeats the result." });
    add(page, "button", { textContent: "Export", onclick: () => this.send({ kind: "export" }) });
  }
}

const makeSidebar = () => ({
  render({ model, el }) {
    const view = new SidebarView(model, el);
    return () => view.close();
  },
});
