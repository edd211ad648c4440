// Draw one frame on the canvas. wire.py describes what a scene and a frame hold.

const ARRAY_TYPES = { int8: Int8Array, uint8: Uint8Array, int32: Int32Array, float64: Float64Array };

// A copy of a message, with packed arrays turned into typed arrays that know their shape.
function unpack(value) {
  if (Array.isArray(value)) return value.map(unpack);
  if (value === null || typeof value !== "object") return value;
  if (!value.dtype) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpack(item)]));
  const { buffer, byteOffset, byteLength } = value.data;
  const array = new ARRAY_TYPES[value.dtype](buffer.slice(byteOffset, byteOffset + byteLength));
  return Object.assign(array, { shape: value.shape });
}

function makeTheme(palette, dark, zoom, secret) {
  const colors = dark ? palette.dark : palette.light;
  const ink = (name) => palette.inks[name]?.[+dark] ?? name;
  return {
    dark, zoom, secret, ink,
    color: (number) => (number < 0 ? ink("muted") : colors[number % colors.length]),
    shape: (number) => (number < 0 ? "noise" : palette.shapes[number % palette.shapes.length]),
    font: (size, weight = 400) => `${weight} ${size * zoom}px system-ui, sans-serif`,
  };
}

function extentOf(points) {
  const extent = [Infinity, -Infinity, Infinity, -Infinity];
  for (let i = 0; i < points.length; i++) {
    const axis = 2 * (i % 2);
    if (points[i] < extent[axis]) extent[axis] = points[i];
    if (points[i] > extent[axis + 1]) extent[axis + 1] = points[i];
  }
  return points.length ? extent : [-1, 1, -1, 1];
}

// Split a rectangle into `count` cells that are as near to square as can be.
function tile([left, top, width, height], count) {
  const side = (columns) => Math.min(width / columns, height / Math.ceil(count / columns));
  let columns = 1;
  for (let tried = 2; tried <= count; tried++) if (side(tried) >= side(columns)) columns = tried;
  const rows = Math.ceil(count / columns);
  columns = Math.ceil(count / rows); // Six panels as 3 + 3, not 4 + 2.
  const w = width / columns, h = height / rows;
  return Array.from({ length: count }, (_, i) => [left + w * (i % columns), top + h * Math.floor(i / columns), w, h]);
}

// Give each panel a box and one scale for both axes.
function layOut(scene, panels, width, height, zoom) {
  const smalls = panels.filter((panel) => panel.small).length, split = smalls ? 0.6 * width : width;
  const bigCells = tile([0, 0, split, height], panels.length - smalls);
  const smallCells = tile([split, 0, width - split, height], smalls);
  return panels.map((panel) => {
    const [x, y, w, h] = (panel.small ? smallCells : bigCells).shift();
    const ruled = !panel.small && h > 190 * zoom;
    const [padLeft, padBottom] = ruled ? [46 * zoom, 36 * zoom] : [4, 4], padTop = panel.title ? 19 * zoom : 4;
    const box = [x + padLeft, y + padTop, w - padLeft - 6, h - padTop - padBottom].map(Math.round);
    const points = panel.points ?? (panel.ofData ? scene.points : new Float64Array());
    const [left, right, bottom, top] = panel.extent ?? (points.extent ??= extentOf(points));
    const spread = Math.max((right - left) / box[2], (top - bottom) / box[3]) || 0.01;
    const scale = 1 / (spread * (panel.extent ? 1 : 1.1));
    const midX = (left + right) / 2, midY = (bottom + top) / 2;
    const centerX = box[0] + box[2] / 2, centerY = box[1] + box[3] / 2;
    const toX = (value) => centerX + (value - midX) * scale, toY = (value) => centerY - (value - midY) * scale;
    const place = (xy) => {
      const spots = new Float32Array(xy.length);
      for (let i = 0; i < xy.length; i++) spots[i] = i % 2 ? toY(xy[i]) : toX(xy[i]);
      return spots;
    };
    const centers = panel.marks.find((mark) => mark.style === "center")?.xy ?? [];
    return {
      panel, box, ruled, scale, toX, toY, points,
      toData: (px, py) => [midX + (px - centerX) / scale, midY - (py - centerY) / scale],
      spots: place(points),
      centers: place(centers),
    };
  });
}

function ticks(low, high, count) {
  const rough = (high - low) / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => +((first + i) * step).toPrecision(12));
}

function drawAxes(context, plot, names, theme) {
  const [x, y, w, h] = plot.box, { zoom } = theme;
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: 1, fillStyle: theme.ink("ink") });
  context.font = theme.font(plot.ruled ? 13 : 11.5, 600);
  const { title, note } = plot.panel;
  context.fillText(note && !theme.secret ? `${title} · ${note}` : title, x + w / 2, y - 9 * zoom, w);
  context.strokeStyle = theme.ink("grid");
  context.strokeRect(x - 0.5, y - 0.5, w + 1, h + 1);
  if (!plot.ruled) return;
  const [left, top] = plot.toData(x, y), [right, bottom] = plot.toData(x + w, y + h);
  const write = (value) => (value && Math.abs(value) < 1e-3 ? value.toExponential() : `${value}`).replace("-", "−");
  context.font = theme.font(11);
  context.beginPath();
  for (const value of ticks(left, right, w / (60 * zoom))) {
    context.rect(Math.round(plot.toX(value)) + 0.5, y, 0, h);
    context.fillText(write(value), plot.toX(value), y + h + 10 * zoom, 56 * zoom);
  }
  context.textAlign = "right";
  for (const value of ticks(bottom, top, h / (50 * zoom))) {
    context.rect(x, Math.round(plot.toY(value)) + 0.5, w, 0);
    context.fillText(write(value), x - 4, plot.toY(value), 27 * zoom);
  }
  context.stroke();
  Object.assign(context, { font: theme.font(12.5), textAlign: "center" });
  context.fillText(names[0], x + w / 2, y + h + 26 * zoom, w);
  context.rotate(-Math.PI / 2);
  context.fillText(names[1], -y - h / 2, x - 38 * zoom, h);
  context.rotate(Math.PI / 2);
}

// A small canvas of which `colorAt(pixel number)` gives each pixel as [r, g, b, a].
function paintedCanvas(width, height, colorAt) {
  const context = scratchCanvas(width, height), image = context.createImageData(width, height);
  const { data } = image;
  for (let i = 0; i < width * height; i++) {
    const color = colorAt(i);
    for (let channel = 0; channel < 4; channel++) data[4 * i + channel] = color[channel];
  }
  context.putImageData(image, 0, 0);
  return context.canvas;
}

function pictureOf(scene, point) {
  const [, height, width] = scene.images.shape;
  return paintedCanvas(width, height, (i) => [...Array(3).fill(255 - scene.images[point * width * height + i]), 255]);
}

const DRAW_MARK = {
  Lines(context, mark, plot, theme) {
    const path = new Path2D();
    for (let i = 0, drawing = false; i < mark.xy.length; i += 2) {
      if (!isNaN(mark.xy[i])) path[drawing ? "lineTo" : "moveTo"](plot.toX(mark.xy[i]), plot.toY(mark.xy[i + 1]));
      drawing = !isNaN(mark.xy[i]);
    }
    context.strokeStyle = context.fillStyle = mark.cluster === null ? theme.ink(mark.color) : theme.color(mark.cluster);
    context.globalAlpha = mark.fill;
    if (mark.fill) context.fill(path);
    context.setLineDash(mark.dashed ? [4, 4] : []);
    Object.assign(context, { globalAlpha: mark.opacity, lineWidth: mark.width * theme.zoom });
    if (mark.width) context.stroke(path);
  },

  Dots(context, mark, plot, theme) {
    const eased = mark === plot.panel.marks.find((other) => other.style === "center");
    for (let i = 0; i < mark.xy.length; i += 2) {
      const [x, y] = eased ? plot.centers.subarray(i) : [plot.toX(mark.xy[i]), plot.toY(mark.xy[i + 1])];
      const cluster = mark.clusters?.[i / 2], color = mark.clusters ? theme.color(cluster) : theme.ink(mark.color);
      const solid = mark.style === "center";
      traceShape(context, solid && cluster >= 0 ? theme.shape(cluster) : "circle", x, y, 8.5 * theme.zoom);
      if (solid) {
        Object.assign(context, { strokeStyle: theme.ink("paper"), lineWidth: 6, fillStyle: color, lineJoin: "round" });
        context.stroke();
        context.fill();
      }
      Object.assign(context, { strokeStyle: solid ? theme.ink("ink") : color, lineWidth: 2 * theme.zoom });
      context.stroke();
    }
  },

  Raster(context, mark, plot, theme) {
    const { values, extent: [left, right, bottom, top] } = mark, [height, width, channels] = values.shape;
    const pale = [], paleColor = (number) => (pale[number + 1] ??= [...rgb(theme.color(number)), number < 0 ? 0 : 44]);
    const pixel = (i, at = i * channels) => [values[at], values[at + 1], values[at + 2], channels > 3 ? values[at + 3] : 255];
    const canvas = ((mark.painted ??= {})[theme.dark] ??=
      paintedCanvas(width, height, channels ? pixel : (i) => paleColor(values[i])));
    context.imageSmoothingEnabled = mark.smooth;
    context.drawImage(canvas, plot.toX(left), plot.toY(top), (right - left) * plot.scale, (top - bottom) * plot.scale);
  },

  Text(context, mark, plot, theme) {
    const [x, y] = [plot.toX(mark.xy[0]), plot.toY(mark.xy[1])];
    Object.assign(context, { font: theme.font(12.5, 600), textAlign: "center", lineWidth: 3, lineJoin: "round" });
    Object.assign(context, { strokeStyle: theme.ink("paper"), fillStyle: theme.ink(mark.color) });
    context.strokeText(mark.text, x, y);
    context.fillText(mark.text, x, y);
  },

  Pictures(context, mark, plot, theme, scene) {
    const side = 20 * theme.zoom;
    for (const point of scene.images ? mark.rows : []) {
      const corner = [plot.spots[2 * point] - side / 2, plot.spots[2 * point + 1] - side / 2];
      context.drawImage(((scene.pictures ??= [])[point] ??= pictureOf(scene, point)), ...corner, side, side);
      Object.assign(context, { strokeStyle: theme.color(plot.panel.colors[point]), lineWidth: 2 });
      context.strokeRect(...corner, side, side);
    }
  },
};

function drawPoints(context, plot, theme, ratio, truth) {
  const { spots, panel } = plot, count = spots.length / 2;
  if (!count) return;
  const { colors, styles, shares, shareColors } = truth && panel.ofData ? { colors: truth } : panel;
  const [left, top, width, height] = plot.box.map((value) => Math.round(value * ratio));
  const roomy = 0.2 * Math.sqrt((plot.box[2] * plot.box[3]) / count);
  const radius = Math.round(4 * ratio * Math.min(5 * theme.zoom, Math.max(1.5, roomy))) / 4;
  const image = context.getImageData(left, top, width, height), markers = [], inks = [];
  const inkOf = (number) => (inks[number + 1] ??= rgb(theme.color(number)));
  // Noise goes first, so that it never covers a cluster.
  for (const noisePass of [true, false]) {
    for (let i = 0; i < count; i++) {
      const style = styles ? styles[i] : 0, number = style === 2 ? -1 : colors[i];
      if (number < 0 !== noisePass) continue;
      const marker = (markers[3 * (number + 1) + style] ??=
        style === 2 ? stamp("circle", false, radius * 0.8) : stamp(theme.shape(number), style === 1, radius));
      let color = inkOf(number);
      if (shares && !noisePass) {
        color = [0, 0, 0];
        for (let k = 0; k < shareColors.length; k++) {
          const share = shares[i * shareColors.length + k] / 255, part = inkOf(shareColors[k]);
          for (let channel = 0; channel < 3; channel++) color[channel] += share * part[channel];
        }
      }
      pressStamp(image, marker, (spots[2 * i] * ratio - left) | 0, (spots[2 * i + 1] * ratio - top) | 0, color);
    }
  }
  context.putImageData(image, left, top);
}

function drawPlot(context, plot, scene, theme, ratio, showTruth) {
  const { panel } = plot;
  drawAxes(context, plot, panel.axes ?? (panel.points ? ["", ""] : scene.axes), theme);
  const drawMarks = (above) => {
    for (const mark of panel.marks) {
      if ((mark.above ?? mark.kind !== "Raster") !== above) continue;
      context.save();
      context.beginPath();
      context.rect(...plot.box);
      context.clip();
      DRAW_MARK[mark.kind](context, mark, plot, theme, scene);
      context.restore();
    }
  };
  drawMarks(false);
  drawPoints(context, plot, theme, ratio, showTruth && scene.truth);
  drawMarks(true);
}
