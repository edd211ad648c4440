// Hovering, and the gestures of gestures.py.

function nearestSpot(spots, [x, y], within, except = -1) {
  let nearest = -1, least = within ** 2;
  for (let i = 0; i < spots.length; i += 2) {
    const squared = (spots[i] - x) ** 2 + (spots[i + 1] - y) ** 2;
    if (squared < least && i / 2 !== except) [nearest, least] = [i / 2, squared];
  }
  return nearest;
}

class Pointer {
  constructor(view) {
    Object.assign(this, { view, hovered: -1, held: -1, stroke: null });
    this.tip = element("div", "cl-tip", view.stage);
    this.tip.hidden = true;
    for (const name of ["down", "move", "up", "leave"]) {
      view.canvas.addEventListener(`pointer${name}`, (event) => {
        if (!view.plots || (name === "down" && event.button)) return;
        this.at = [event.offsetX, event.offsetY];
        this[name](event, view.plots[0], view.toolbar.tool?.kind);
        view.repaint();
      });
    }
  }

  cancel() {
    Object.assign(this, { held: -1, stroke: null });
  }

  plotUnder() {
    const [px, py] = this.at;
    return this.view.plots.find(({ box: [x, y, w, h] }) => px >= x && px <= x + w && py >= y && py <= y + h);
  }

  send(plot, points, places = [this.at], areRows = true) {
    const rows = points.filter((i) => i >= 0).map((i) => (areRows && plot.panel.ofData ? this.view.scene.rows[i] : i));
    const xy = places.flatMap((place) => plot.toData(...place));
    this.view.model.send({ kind: "gesture", tool: this.view.toolbar.tool.number, rows, xy });
    this.cancel();
  }

  down(event, plot, kind) {
    if (this.plotUnder() !== plot) return;
    this.view.canvas.setPointerCapture(event.pointerId);
    const point = nearestSpot(plot.spots, this.at, 12);
    if (kind === "click") this.send(plot, [point]);
    if (kind === "pair" && this.held >= 0 && point >= 0 && point !== this.held) this.send(plot, [this.held, point]);
    else if (kind === "pair") this.held = point === this.held ? -1 : point;
    if (kind === "carry") this.held = point;
    if (kind === "drag") this.held = nearestSpot(plot.centers, this.at, 22);
    if (kind === "brush") Object.assign(this, { held: nearestSpot(plot.spots, this.at, 7), stroke: [], sprayed: this.at });
    this.began = this.at;
  }

  move(event, plot, kind) {
    if (this.stroke) this.spray();
    const under = this.plotUnder();
    this.hovered = under?.panel.ofData && !this.stroke ? nearestSpot(under.spots, this.at, 12) : -1;
    this.inMain = under === plot;
    const grabs = kind === "drag" && nearestSpot(plot.centers, this.at, 22) >= 0;
    if (grabs || (kind === "drag" && this.held >= 0)) this.hovered = -1;
    this.view.canvas.style.cursor = grabs ? "grab" : kind === "brush" && this.inMain ? "crosshair" : "default";
    this.showTip();
  }

  up(event, plot, kind) {
    const moved = this.began && Math.hypot(this.at[0] - this.began[0], this.at[1] - this.began[1]) > 5;
    if (kind === "brush" && this.stroke?.length) this.send(plot, [this.held], this.stroke);
    if (kind === "drag" && this.held >= 0 && moved) {
      plot.centers.set(this.at, 2 * this.held);
      this.send(plot, [this.held], [this.at], false);
    }
    if (kind === "carry" && this.held >= 0 && moved) {
      this.send(plot, [this.held, nearestSpot(plot.spots, this.at, Infinity, this.held)]);
    }
    if (kind !== "pair") this.cancel();
  }

  leave() {
    Object.assign(this, { hovered: -1, inMain: false });
    this.tip.hidden = true;
  }

  // One point for every few pixels travelled, so that a plain click adds nothing.
  spray() {
    const [dx, dy] = [0, 1].map((axis) => this.at[axis] - this.sprayed[axis]);
    const count = Math.floor(Math.hypot(dx, dy) / 3), jitter = () => 14 * (Math.random() - Math.random());
    for (let i = 1; i <= count; i++) {
      this.stroke.push([this.sprayed[0] + (dx * i) / count + jitter(), this.sprayed[1] + (dy * i) / count + jitter()]);
    }
    if (count) this.sprayed = this.at;
  }

  showTip() {
    const { scene, canvas } = this.view, point = this.hovered;
    this.tip.hidden = point < 0;
    if (point < 0) return;
    const truth = scene.truth?.[point], known = truth < 0 ? "noise" : (scene.classNames[truth] ?? truth);
    this.tip.replaceChildren();
    element("b", "", this.tip, `row ${scene.rows[point]}${scene.truth ? ` · true class: ${known}` : ""}`);
    if (scene.images) this.tip.append(pictureOf(scene, point));
    if (scene.descriptions) element("div", "", this.tip, scene.descriptions[point]);
    scene.features?.forEach((name, column) => {
      element("div", "", this.tip, `${name}: ${+scene.values[point * scene.features.length + column].toPrecision(5)}`);
    });
    const [x, y] = this.at, flip = x > canvas.clientWidth / 2;
    this.tip.style.left = `${flip ? x - 16 - this.tip.offsetWidth : x + 16}px`;
    this.tip.style.top = `${Math.max(0, Math.min(y + 16, canvas.clientHeight - this.tip.offsetHeight))}px`;
  }

  draw(context, plots, theme) {
    const circle = (x, y, radius) => {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.stroke();
    };
    const spot = (plot, point) => [plot.spots[2 * point], plot.spots[2 * point + 1]];
    const [main] = plots, kind = this.view.toolbar.tool?.kind;
    context.save();
    Object.assign(context, { strokeStyle: theme.ink("accent"), fillStyle: theme.ink("accent"), lineWidth: 2 });
    for (const plot of plots) if (this.hovered >= 0 && plot.panel.ofData) circle(...spot(plot, this.hovered), 7);
    context.beginPath();
    context.rect(...main.box);
    context.clip();
    for (const place of this.stroke ?? []) circle(...place, 1.5);
    if (this.held >= 0 && !this.stroke) {
      const from = kind === "drag" ? main.centers.slice(2 * this.held, 2 * this.held + 2) : spot(main, this.held);
      circle(...(kind === "pair" ? from : this.at), 9);
      context.moveTo(...from);
      context.lineTo(...this.at);
      context.stroke();
    }
    if (main.panel.radius && main.spots.length) {
      // At rest the circle sits on the point nearest to the middle.
      const [x, y, w, h] = main.box;
      const point = this.hovered >= 0 ? this.hovered : nearestSpot(main.spots, [x + w / 2, y + h / 2], Infinity);
      circle(...(this.inMain && this.hovered < 0 ? this.at : spot(main, point)), main.panel.radius * main.scale);
      context.globalAlpha = 0.12;
      context.fill();
    }
    context.restore();
  }
}
