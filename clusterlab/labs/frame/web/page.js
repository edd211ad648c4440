// A saved lab: plain range inputs drive the same player, with the films in the page instead of a kernel.

const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const inflate = (text) => new Response(new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("gzip")));

async function showSavedLab(root, packedLab, packedPlotly) {
  const revive = (key, value) => (value?.dtype && value.shape ? { ...value, data: fromBase64(value.data) } : value);
  const saved = JSON.parse(await inflate(packedLab).text(), revive);
  if (window.Plotly) window.clusterlabPlotly = { loaded: true, promise: Promise.resolve(window.Plotly) };
  saved.setup.lecture ||= location.hash === "#lecture";
  const state = { setup: saved.setup, index: saved.index, batch: {}, progress: "", problem: "" };
  const listeners = {}, emit = (name, ...details) => listeners[name]?.forEach((listener) => listener(...details));
  const model = {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      emit(`change:${name}`);
    },
    on: (name, listener) => (listeners[name] ??= []).push(listener),
    save_changes() {},
    async send(message) {
      if (message.kind === "plotly") emit("msg:custom", message, [await inflate(packedPlotly).arrayBuffer()]);
    },
  };

  const bar = element("div", "cl-controls", root);
  const addSlider = (name, className, onInput) => {
    const label = element("label", `cl-range ${className}`, bar, name);
    const input = Object.assign(element("input", "", label), { type: "range", ariaLabel: name });
    const readout = element("span", "", label);
    input.addEventListener("input", () => onInput(input.valueAsNumber));
    return (texts, index) => {
      Object.assign(input, { max: texts.length - 1, value: index });
      readout.textContent = input.ariaValueText = texts[index];
    };
  };

  let film;
  const showMain = addSlider(saved.slider, "cl-main", (index) => model.set("index", index));
  const showSecond = saved.second && addSlider(saved.second, "", (number) => chooseFilm(number));
  function chooseFilm(number) {
    const wasLast = film && state.index === film.stops.length - 1;
    film = saved.films[number];
    showSecond?.(saved.films.map((each) => each.value), number);
    state.index = wasLast ? film.stops.length - 1 : Math.min(state.index, film.stops.length - 1);
    state.scene = saved.scenes[film.scene];
    model.set("reel", { film: number, length: film.stops.length, frames: film.frames });
    model.set("chart", { figure: film.chart });
    showMain(film.stops, state.index);
  }
  model.on("change:index", () => showMain(film.stops, state.index));
  chooseFilm(saved.film);

  const player = makePlayer();
  player.initialize({ model });
  player.render({ model, el: element("div", "", root) });
  element("p", "cl-note", root, saved.note);
}
