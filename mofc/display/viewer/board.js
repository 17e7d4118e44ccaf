// One plan's caption and map. All boards share the camera in the viewer's state.

const MARGIN = 14; // pixels round the whole map
const LARGEST_CELL = 120;

class Board {
  constructor(plan, viewer) {
    this.plan = plan;
    this.viewer = viewer;
    this.painter = new Painter(plan);
    this.pointed = element("span", "pointed");
    this.map = element("div", "map", this.painter.ground, this.painter.team, this.pointed);
    this.map.role = "img";
    this.map.ariaLabel = `The map and the agents of ${plan.label}`;
    this.node = element("section", "board", caption(plan, viewer.plans.length > 1), this.map);
    this.size = { width: 0, height: 0 };
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      this.size = { width, height };
      viewer.set({});
    }).observe(this.map);
    this.listen();
  }

  /** The pixels of a cell when the whole map is in sight. */
  get fittedCell() {
    const { width, height } = this.size;
    const cell = Math.min((width - 2 * MARGIN) / this.plan.width, (height - 2 * MARGIN) / this.plan.height);
    return clamp(cell, 0.01, LARGEST_CELL);
  }

  get cell() {
    return this.fittedCell * this.viewer.state.zoom;
  }

  /** The point in the middle of the board, in shares of the map's width and height. */
  get centre() {
    const { plan } = this;
    const { follow, agent, time, centre } = this.viewer.state;
    if (follow === "team") return this.centreOn(plan.centre(time));
    if (follow === "agent" && agent < plan.agents) return this.centreOn(plan.position(agent, time));
    return centre;
  }

  get view() {
    const { cell, plan, size, centre: [x, y] } = this;
    return { ...size, cell, left: size.width / 2 - x * plan.width * cell, top: size.height / 2 - y * plan.height * cell };
  }

  /** The centre nearest to a cell that leaves no needless space beyond the map's edges. */
  centreOn([x, y]) {
    const along = (point, cells, pixels) => {
      const half = Math.min(pixels / 2 / this.cell - 1, cells / 2);
      return clamp(point + 0.5, half, cells - half) / cells;
    };
    return [along(x, this.plan.width, this.size.width), along(y, this.plan.height, this.size.height)];
  }

  draw() {
    this.painter.paint(this.view, this.viewer.state);
  }

  /** Moves the map by some pixels, which ends any following. */
  pan(right, down) {
    const { cell, plan, centre: [x, y] } = this;
    const centre = [x - right / cell / plan.width, y - down / cell / plan.height];
    this.viewer.set({ centre: centre.map((share) => clamp(share, 0, 1)), follow: null });
  }

  /** Zooms about a pixel of the board, or about whatever is followed. */
  zoom(factor, [x, y] = [this.size.width / 2, this.size.height / 2]) {
    const before = this.viewer.state.zoom;
    const zoom = clamp(before * factor, 0.5, LARGEST_CELL / this.fittedCell);
    this.viewer.set({ zoom });
    const shift = 1 - zoom / before;
    if (!this.viewer.state.follow) this.pan((x - this.size.width / 2) * shift, (y - this.size.height / 2) * shift);
  }

  /** Zooms in, if need be, until a cell has so many pixels. */
  approach(cell) {
    this.viewer.set({ zoom: Math.max(this.viewer.state.zoom, cell / this.fittedCell) });
  }

  /** The cell and the agent under a pixel of the board. */
  under([x, y]) {
    const { left, top, cell } = this.view;
    const point = [(x - left) / cell - 0.5, (y - top) / cell - 0.5];
    const agent = this.plan.agentNear(point, this.viewer.state.time, Math.max(0.6, 7 / cell));
    return { cell: point.map(Math.round), agent };
  }

  describe(pixel) {
    const { cell, agent } = this.under(pixel);
    const who = agent === null ? "" : ` · agent ${agent}`;
    this.pointed.textContent = who || this.plan.holds(cell) ? this.plan.spell(cell) + who : "";
    this.map.style.cursor = agent === null ? "" : "pointer";
  }

  listen() {
    const pixel = (event) => {
      const { left, top } = this.map.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const apart = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
    const on = (type, listener) => this.map.addEventListener(type, listener, { passive: false });
    const pointers = new Map();
    let dragged = false;

    on("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), pixel(event));
    });
    on("pointerdown", (event) => {
      if (event.button) return;
      this.map.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, pixel(event));
      dragged = pointers.size > 1;
    });
    on("pointermove", (event) => {
      const now = pixel(event), before = pointers.get(event.pointerId);
      if (!before) return this.describe(now);
      if (!(dragged ||= apart(now, before) > 4)) return;
      const other = [...pointers.values()].find((point) => point !== before);
      if (other) this.zoom(apart(now, other) / Math.max(apart(before, other), 1), other);
      else this.pan(now[0] - before[0], now[1] - before[1]);
      pointers.set(event.pointerId, now);
    });
    on("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && !dragged) this.viewer.choose(this.under(pixel(event)).agent);
    });
    on("pointercancel", (event) => pointers.delete(event.pointerId));
    on("pointerleave", () => this.pointed.replaceChildren());
  }
}

function caption(plan, keyed) {
  const name = Object.assign(element("h3", "", plan.label), { title: plan.label });
  const status = element("span", `status ${plan.faults.length ? "faulty" : plan.status}`, plan.verdict);
  const figures = plan.figures.map(([objective, value]) => element("span", "", `${objective} `, element("b", "", value)));
  const notes = plan.notes.map((note) => element("span", "", note));
  const title = element("div", "", ...(keyed ? [planKey(plan)] : []), name, status);
  return element("div", "caption", title, element("div", "figures", ...figures, ...notes));
}
