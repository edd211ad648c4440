// Buttons and keys: playback, the pointer's tools, and the lecturer's switches.

const ICONS = {
  Play: "M4 2l10 6-10 6z",
  Pause: "M3 2h4v12H3zm6 0h4v12H9z",
  "Step back": "M3 2h2v12H3zm10 0v12L5 8z",
  "Step forward": "M11 2h2v12h-2zM3 2l8 6-8 6z",
  "Full screen": "M1 1h5v2H3v3H1zm9 0h5v5h-2V3h-3zM1 10h2v3h3v2H1zm12 0h2v5h-5v-2h3z",
};

function setFace(button, name) {
  button.title = button.ariaLabel = name;
  if (ICONS[name]) button.innerHTML = `<svg viewBox="0 0 16 16"><path d="${ICONS[name]}"/></svg>`;
  else button.textContent = name;
}

class Toolbar {
  constructor(view, parent) {
    const { model } = view, setup = model.get("setup");
    Object.assign(this, { view, setup, tool: null });
    const bar = element("div", "cl-toolbar", parent);
    let group;
    const newGroup = () => (group = element("div", "cl-group", bar));
    const button = (name, action) => {
      const made = element("button", "", group);
      setFace(made, name);
      made.addEventListener("click", action);
      return made;
    };
    const toggle = (name, flag) => {
      const made = button(name, () => {
        made.ariaPressed = view[flag] = !view[flag];
        view.restyle();
      });
      made.ariaPressed = view[flag];
      return made;
    };

    newGroup();
    button("Step back", () => this.step(-1));
    this.playButton = button("Play", () => this.playOrPause());
    button("Step forward", () => this.step(1));
    if (setup.live) {
      newGroup();
      this.toolButtons = setup.tools.map((tool, number) =>
        Object.assign(button(tool.name, () => this.choose(number)), { title: tool.hint }));
      newGroup();
      if (setup.tools.length) button("Undo", () => model.send({ kind: "undo" }));
      button("Reset", () => {
        this.pause();
        model.send({ kind: "reset" });
      });
    }
    this.hint = element("span", "cl-hint", bar);
    newGroup();
    this.truthButton = toggle("True classes", "showTruth");
    this.revealButton = toggle("Reveal score", "revealed");
    toggle("Lecture", "lecture");
    button("Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : view.lab().requestFullscreen()));
    if (setup.live && setup.tools.length) this.choose(0);
  }

  choose(number) {
    this.tool = { ...this.setup.tools[number], number };
    this.toolButtons.forEach((button, other) => (button.ariaPressed = other === number));
    this.hint.textContent = this.hint.title = this.tool.hint;
    this.view.pointer?.cancel();
  }

  step(by) {
    this.pause();
    this.view.goTo(this.view.model.get("index") + by);
  }

  pause() {
    clearInterval(this.playing);
    this.playing = null;
    setFace(this.playButton, "Play");
  }

  playOrPause(duration = 9000) {
    if (this.playing) return this.pause();
    const { view } = this, index = () => view.model.get("index"), last = () => view.film.length - 1;
    if (index() >= last()) view.goTo(0);
    setFace(this.playButton, "Pause");
    this.playing = setInterval(() => {
      if (index() >= last()) this.pause();
      else if (view.film.frames.has(index())) view.goTo(index() + 1); // Wait for frames still being computed.
    }, Math.min(650, Math.max(35, duration / view.film.length)));
  }

  // A presenter's clicker sends Page Up and Page Down.
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("textarea, select, input:not([type=range])")) return;
    const { view } = this, onSlider = event.target.matches("[role=slider], [type=range]");
    const actions = { PageDown: () => this.step(1), PageUp: () => this.step(-1), Escape: () => view.pointer.cancel() };
    if (!event.target.matches("button")) actions[" "] = () => this.playOrPause();
    if (!onSlider) Object.assign(actions, { ArrowRight: actions.PageDown, ArrowLeft: actions.PageUp });
    // ipywidgets' own End key goes to the end that the slider had when it was first drawn.
    const other = event.target.closest(".widget-slider:not(.cl-main) .noUi-target")?.noUiSlider;
    if (other) actions.End = () => other.set(other.options.range.max);
    else if (!onSlider || event.target.closest(".cl-main")) {
      Object.assign(actions, { Home: () => this.step(-Infinity), End: () => this.step(Infinity) });
    }
    if (view.lecture) actions.r = () => this.revealButton.click();
    for (const key of this.setup.live ? this.setup.keys : []) actions[key] = () => view.model.send({ kind: "key", key });
    if (!actions[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
    view.repaint();
  }
}
