// What the buttons and the keys do, and the page's start.

const KEYS = {
  " ": "play", ArrowLeft: "back", ArrowRight: "forward", PageUp: "farBack", PageDown: "farForward",
  Home: "first", End: "last", ArrowUp: "faster", ArrowDown: "slower",
  "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", 0: "fit",
  "[": "previousAgent", "]": "nextAgent", f: "followAgent", c: "followTeam", Escape: "release",
  p: "previousFault", n: "nextFault", g: "goals", t: "trails", s: "slots", d: "theme", "?": "help",
};
const PANS = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

function actionsOf(viewer) {
  const { state, agents, boards: [board] } = viewer;
  const skip = (steps) => () => viewer.seek(viewer.step + steps);
  const pace = (change) => () => viewer.set({ speed: SPEEDS[SPEEDS.indexOf(state.speed) + change] ?? state.speed });
  const follow = (what) => () => viewer.follow(state.follow === what ? null : what);
  const toggle = (layer) => () => viewer.set({ layers: { ...state.layers, [layer]: !state.layers[layer] } });
  return {
    play: () => viewer.play(),
    back: skip(-1),
    forward: skip(1),
    farBack: skip(-10),
    farForward: skip(10),
    first: skip(-Infinity),
    last: skip(Infinity),
    faster: pace(1),
    slower: pace(-1),
    zoomIn: () => board.zoom(1.5),
    zoomOut: () => board.zoom(1 / 1.5),
    fit: () => viewer.set(WHOLE_MAP),
    previousAgent: () => viewer.choose(((state.agent ?? 0) + agents - 1) % agents),
    nextAgent: () => viewer.choose(((state.agent ?? -1) + 1) % agents),
    followAgent: follow("agent"),
    followTeam: follow("team"),
    release: () => viewer.choose(null),
    previousFault: () => viewer.faults.advance(-1),
    nextFault: () => viewer.faults.advance(1),
    goals: toggle("goals"),
    trails: toggle("trails"),
    slots: toggle("slots"),
    theme: () => viewer.setTheme(!state.dark),
    help: () => byId("help").showModal(),
  };
}

function connect(viewer) {
  const actions = actionsOf(viewer);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    const { action, layer, curve } = button.dataset;
    if (curve) viewer.set({ curve });
    actions[action ?? layer]?.();
    if (event.detail) button.blur(); // After a mouse click, Space still plays.
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (target === byId("agent") && (key === "Enter" || key === "Escape")) return target.blur();
    const typing = target === byId("agent") || (key === " " && target.matches("button"));
    const shortcut = event.metaKey || (event.ctrlKey || event.altKey) && !"[]".includes(key);
    if (typing || shortcut || byId("help").open) return;
    const action = actions[KEYS[key] ?? KEYS[key.toLowerCase()]];
    if (!action) return;
    event.preventDefault();
    if (event.shiftKey && PANS[key]) viewer.boards[0].pan(...PANS[key]);
    else action();
  });
  byId("scrub").oninput = ({ target }) => viewer.seek(target.valueAsNumber);
  byId("speed").onchange = ({ target }) => viewer.set({ speed: Number(target.value) });
  byId("agent").oninput = ({ target }) => viewer.choose(target.value && target.validity.valid ? target.valueAsNumber : null);

  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => viewer.setTheme(dark.matches);
  dark.onchange();
}

async function start() {
  const content = JSON.parse(byId("plans").textContent);
  const viewer = (window.viewer = new Viewer(content, await Promise.all(content.plans.map(Plan.unpack))));
  connect(viewer);
  const [fault] = viewer.faults.faults;
  if (fault) viewer.seek(fault.step);
  else if (!matchMedia("(prefers-reduced-motion: reduce)").matches) viewer.play();
}

start();
