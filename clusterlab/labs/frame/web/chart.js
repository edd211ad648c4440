// The plotly chart beside the points. Its cursors are plain elements, so moving them redraws nothing.

function element(tag, className, parent, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// plotly.js is 5 MB, so a page fetches it once, for all its labs, from whichever kernel answers first.
function loadPlotly(model) {
  const shared = (window.clusterlabPlotly ??= Promise.withResolvers());
  if (shared.loaded) return shared.promise;
  const receive = (message, buffers) => {
    if (message.kind !== "plotly" || shared.loaded) return;
    const module = { exports: {} };
    new Function("module", "exports", "define", new TextDecoder().decode(buffers[0]))(module, module.exports);
    shared.loaded = true;
    shared.resolve(module.exports);
  };
  model.on("msg:custom", receive);
  const ask = () => {
    if (shared.loaded) return;
    if (!(Date.now() - shared.asked < 20000)) {
      shared.asked = Date.now();
      model.send({ kind: "plotly" });
    } else setTimeout(ask, 2000);
  };
  ask();
  return shared.promise;
}

// For a lecture. Only a plot whose axis names something else, such as a loss, keeps its curves.
function hideScores(data, layout, frame) {
  const names = ["NMI", "silhouette", "accuracy", "score", frame.score.replace(/ \S+$/, "")].filter(Boolean);
  const namesScore = (text) => names.some((name) => text.includes(name)), hidden = new Set();
  for (const trace of data) {
    const name = trace.yaxis ?? "y", axis = (layout[`yaxis${name.slice(1)}`] ??= {});
    if (axis.title?.text && !namesScore(axis.title.text + trace.name)) continue;
    Object.assign(trace, { opacity: 0, showlegend: false, hoverinfo: "skip", hovertemplate: "" });
    axis.showticklabels = false;
    hidden.add(name);
  }
  for (const name of hidden) {
    const place = { xref: "paper", x: 0.5, yref: `${name} domain`, y: 0.5 };
    (layout.annotations ??= []).push({ ...place, text: "hidden until revealed", showarrow: false, opacity: 0.6 });
  }
}

class Chart {
  constructor(model, parent, goTo) {
    this.model = model;
    this.root = element("div", "cl-chart", parent);
    this.plot = element("div", "cl-plot", this.root);
    this.cursors = element("div", "cl-cursors", this.root);
    this.root.addEventListener("click", (event) => this.pick(event, goTo), true);
  }

  // Redraw once the slider rests, as a redraw would hold up the points.
  redraw() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.draw(), 80);
  }

  async draw() {
    const json = this.model.get("chart").figure, { theme, frame } = this;
    this.root.classList.toggle("cl-empty", !json);
    if (!json || !theme) return;
    this.Plotly = await (this.loading ??= loadPlotly(this.model));
    if (!this.root.clientWidth) return;
    const { data, layout } = JSON.parse(json), base = ((layout.template ??= {}).layout ??= {});
    for (const [trace, changes] of Object.entries(frame?.traces ?? {})) Object.assign(data[trace] ?? {}, changes);
    if (theme.secret) hideScores(data, layout, frame);
    const title = { font: { size: 12.5 * theme.zoom }, standoff: 6 };
    for (const axis of ["xaxis", "yaxis"]) base[axis] = { ...base[axis], title, gridcolor: theme.ink("grid"), fixedrange: true };
    base.colorway = base.colorway?.map((_, number) => theme.color(number));
    base.font = { ...base.font, color: theme.ink("ink"), size: 12 * theme.zoom };
    base.margin = { l: 44, r: 10, b: 36, t: layout.title?.text || layout.annotations?.length ? 28 : 8 };
    base.paper_bgcolor = base.plot_bgcolor = "rgba(0,0,0,0)";
    Object.assign(layout, { width: this.root.clientWidth, height: this.root.clientHeight });
    await this.Plotly.react(this.plot, data, layout, { displayModeBar: false });
    this.placeCursors();
  }

  show(frame, theme) {
    const restyled = theme.dark !== this.theme?.dark || theme.zoom !== this.theme?.zoom;
    const changed = frame !== this.frame && Object.keys(frame.traces).length;
    Object.assign(this, { frame, theme });
    if (restyled || changed) this.redraw();
    this.placeCursors();
  }

  // Where a value lies along an axis such as "x" or "y2", in pixels.
  locate(name, value) {
    const axis = this.plot._fullLayout?.[`${name[0]}axis${name.slice(1)}`];
    return axis && value !== null ? axis._offset + axis.d2p(value) : NaN;
  }

  placeCursors() {
    const layout = this.plot._fullLayout;
    if (!layout || !this.frame) return;
    this.cursors.replaceChildren();
    for (const [name, value] of Object.entries(this.frame.cursors)) {
      const at = this.locate(name, value), axis = layout[`${name[0]}axis${name.slice(1)}`];
      if (!(at >= axis?._offset - 1 && at <= axis._offset + axis._length + 1)) continue;
      // A cursor crosses all the plots that share its axis.
      const shares = Object.values(layout._plots).filter((plot) => {
        const own = plot[`${name[0]}axis`];
        return own === axis || own.matches === name || axis.matches === own._id;
      }).map((plot) => plot[name[0] === "x" ? "yaxis" : "xaxis"]);
      const from = Math.min(...shares.map((other) => other._offset));
      const length = Math.max(...shares.map((other) => other._offset + other._length)) - from;
      const box = name[0] === "x" ? [at - 1, from, 2, length] : [from, at - 1, length, 2];
      element("div", "cl-cursor", this.cursors).style.cssText =
        ["left", "top", "width", "height"].map((side, i) => `${side}:${box[i]}px`).join(";");
    }
  }

  // A click on the chart goes to the frame whose cursor is nearest.
  pick(event, goTo) {
    const [name] = Object.keys(this.frame?.cursors ?? {}), corner = this.root.getBoundingClientRect();
    if (!name || event.target.closest(".legend")) return;
    const at = name[0] === "x" ? event.clientX - corner.left : event.clientY - corner.top;
    goTo((frame) => Math.abs(this.locate(name, frame.cursors[name] ?? null) - at));
  }

  close() {
    clearTimeout(this.timer);
    this.Plotly?.purge(this.plot);
  }
}
