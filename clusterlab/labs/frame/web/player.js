// Keeps the film that the kernel sends, and shows the frame that the slider is on.

const EASING_MS = 220;

class PlayerView {
  constructor(model, film, root) {
    const setup = model.get("setup");
    Object.assign(this, { model, film, root, lecture: setup.lecture, revealed: false, showTruth: false });
    root.classList.add("cl-player");
    this.toolbar = new Toolbar(this, root);
    const line = element("div", "cl-line", root);
    this.status = Object.assign(element("div", "cl-status", line), { role: "status" });
    this.settings = element("span", "", this.status);
    this.score = element("span", "cl-score", this.status);
    this.progress = element("div", "cl-progress", line);
    const body = element("div", "cl-body", root);
    this.stage = element("div", "cl-stage", body);
    this.canvas = Object.assign(element("canvas", "cl-canvas", this.stage), { tabIndex: 0, role: "img" });
    this.canvas.ariaLabel = `${setup.title}: the points, by cluster. Arrow keys step, and space plays.`;
    this.canvas.view = this; // So that a test can find a point on the screen.
    this.context = this.canvas.getContext("2d", { willReadFrequently: true, alpha: false });
    this.pointer = new Pointer(this);
    this.chart = setup.charted ? new Chart(model, body, (distance) => this.goToNearest(distance)) : null;
    const foot = element("div", "cl-line cl-foot", root);
    this.caption = element("div", "cl-caption", foot);
    this.legend = element("div", "cl-legend", foot);

    this.press = (event) => this.toolbar.press(event);
    this.closing = new AbortController();
    this.resizes = new ResizeObserver(() => this.restyle());
    this.resizes.observe(this.stage);
    this.themes = new MutationObserver(() => this.restyle());
    this.themes.observe(document.body, { attributes: true });
  }

  lab() {
    return this.root.closest(".cl-lab") ?? this.root;
  }

  goTo(index) {
    this.model.set("index", Math.max(0, Math.min(this.film.length - 1, index)));
    this.model.save_changes();
  }

  goToNearest(distance) {
    const frames = [...this.film.frames.values()].filter((frame) => !isNaN(distance(frame)));
    if (frames.length) this.goTo(frames.reduce((best, frame) => (distance(frame) < distance(best) ? frame : best)).stop);
  }

  // After a change of size, theme or mode.
  restyle() {
    const lab = this.lab();
    if (!this.stage.clientWidth) return;
    lab.addEventListener("keydown", this.press, { capture: true, signal: this.closing.signal }); // Added only once.
    for (const handle of lab.querySelectorAll(".widget-slider [role=slider]")) {
      handle.ariaLabel = handle.closest(".widget-slider").querySelector("label").textContent;
    }
    lab.classList.toggle("cl-lecture", this.lecture);
    lab.classList.toggle("cl-secret", this.lecture && !this.revealed);
    const [red, green, blue] = getComputedStyle(this.root).color.match(/[\d.]+/g).map(Number);
    this.dark = red + green + blue > 384;
    lab.classList.toggle("cl-dark", this.dark);
    this.ratio = window.devicePixelRatio;
    this.size = [this.stage.clientWidth, this.stage.clientHeight];
    [this.canvas.width, this.canvas.height] = this.size.map((length) => Math.round(length * this.ratio));
    this.plots = this.shown = null;
    this.update();
    if (this.plots) this.paint(); // Resizing has cleared the canvas.
    this.chart?.redraw();
  }

  // The status changes here and the points in the next animation frame, and so in the same paint.
  update() {
    const { film, model } = this;
    if (!this.size || !film.scene) return;
    const index = Math.min(model.get("index"), film.length - 1);
    const frame = film.frames.get(index) ?? (film.frames.has(this.frame?.stop) ? film.frames.get(this.frame.stop) : film.first);
    const problem = model.get("problem"), progress = model.get("progress");
    this.progress.textContent = progress;
    this.root.ariaBusy = !!progress || frame.stop !== index;
    this.root.classList.toggle("cl-waiting", frame.stop !== index);
    this.caption.textContent = this.caption.title = problem || frame.caption;
    if (frame.captionNote && !problem) element("span", "cl-secrets", this.caption, ` ${frame.captionNote}`);
    this.caption.role = problem || frame.failed ? "alert" : null;
    if (frame === this.shown) return;

    Object.assign(this, { frame, shown: frame, scene: film.scene });
    this.theme = makeTheme(film.scene.palette, this.dark, this.lecture ? 1.35 : 1, this.lecture && !this.revealed);
    const drawn = film.scene.rows.length, total = film.scene.total;
    const sample = drawn < total ? ` · ${drawn.toLocaleString("en")} of ${total.toLocaleString("en")} points drawn` : "";
    this.settings.textContent = frame.status + sample;
    this.score.textContent = frame.score && ` · ${frame.score}`;
    this.toolbar.truthButton.hidden = !film.scene.truth;
    if (!this.plots) this.writeLegend();
    this.before = this.painted && this.plots ? this.painted : [];
    this.plots = layOut(film.scene, frame.panels, ...this.size, this.theme.zoom);
    this.easingFrom = performance.now() - 16;
    this.repaint();
    this.chart?.show(frame, this.theme);
  }

  writeLegend() {
    this.legend.replaceChildren();
    for (const [sign, ink, meaning] of this.model.get("setup").legend) {
      const entry = element("span", "", this.legend);
      element("b", "", entry, sign).style.color = this.theme.ink(ink);
      entry.append(` ${meaning}`);
    }
  }

  repaint() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      if (this.plots) this.paint();
    });
  }

  // Only positions are eased. Colours and scores always belong to one real frame.
  paint() {
    const { context, theme, ratio } = this;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const left = still ? 0 : Math.max(0, 1 - (performance.now() - this.easingFrom) / EASING_MS) ** 2;
    let moving = false;
    const ease = (from, to) => {
      if (!left || from?.length !== to.length || to.every((value, i) => value === from[i])) return to;
      moving = true;
      return to.map((value, i) => value + (from[i] - value) * left);
    };
    this.painted = this.plots.map((plot, i) => ({
      ...plot, spots: ease(this.before[i]?.spots, plot.spots), centers: ease(this.before[i]?.centers, plot.centers),
    }));
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.fillStyle = theme.ink("paper");
    context.fillRect(0, 0, this.size[0] + 1, this.size[1] + 1);
    for (const plot of this.painted) drawPlot(context, plot, this.scene, theme, ratio, this.showTruth);
    this.pointer.draw(context, this.painted, theme);
    if (moving) this.repaint();
  }

  close() {
    this.toolbar.pause();
    this.resizes.disconnect();
    this.themes.disconnect();
    this.chart?.close();
    this.closing.abort();
    this.root.replaceChildren(); // JupyterLab keeps the element, which would keep this view and its frames.
  }
}

function greyFrame(scene) {
  const count = scene.rows.length;
  const panel = { colors: new Int8Array(count), styles: new Uint8Array(count).fill(2), ofData: true, marks: [], title: "" };
  return { status: "", score: "", caption: "", panels: [panel], cursors: {}, traces: {} };
}

// One film for each widget, shared by all the places where it is shown.
function makePlayer() {
  const film = { frames: new Map(), length: 1 }, views = new Set();
  const updateViews = () => views.forEach((view) => view.update());
  return {
    initialize({ model }) {
      const addFrames = ({ film: id, frames = [] }) => {
        if (id !== film.id) return;
        for (const frame of frames) if (!film.frames.has(frame.stop)) film.frames.set(frame.stop, unpack(frame));
      };
      const changeFilm = () => {
        const reel = model.get("reel"), scene = model.get("scene");
        if (!scene.points) return;
        if (scene !== film.packedScene) Object.assign(film, { packedScene: scene, scene: unpack(scene) });
        Object.assign(film, { id: reel.film, length: reel.length ?? 1, frames: new Map() });
        addFrames(reel);
        addFrames(model.get("batch"));
        film.first = film.frames.values().next().value ?? greyFrame(film.scene);
        updateViews();
        if (film.playNext && !matchMedia("(prefers-reduced-motion)").matches) {
          const [view] = views;
          view?.toolbar.pause();
          view?.toolbar.playOrPause(2000);
        }
        film.playNext = false;
      };
      model.on("msg:custom", ({ kind }) => (film.playNext ||= kind === "play"));
      for (const name of ["scene", "reel"]) model.on(`change:${name}`, changeFilm);
      model.on("change:batch", () => {
        addFrames(model.get("batch"));
        updateViews();
      });
      for (const name of ["index", "progress", "problem"]) model.on(`change:${name}`, updateViews);
      model.on("change:chart", () => views.forEach((view) => view.chart?.redraw()));
      changeFilm();
      model.send({ kind: "hello" }); // Frames sent before this script ran, or before a reload, come again.
      return () => Object.keys(film).forEach((key) => delete film[key]);
    },

    render({ model, el }) {
      const view = new PlayerView(model, film, el);
      views.add(view);
      return () => {
        views.delete(view);
        view.close();
      };
    },
  };
}
