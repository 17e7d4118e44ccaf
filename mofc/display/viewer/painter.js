// Paints one plan on two canvases: the ground, which changes only with the view, and the team.

const TAIL_STEPS = 6;
const MOST_TAILS = 300; // agents in sight; a larger crowd is clearer, and quicker, without tails

class Painter {
  constructor(plan) {
    this.plan = plan;
    this.ground = document.createElement("canvas");
    this.team = document.createElement("canvas");
    this.bitmap = Object.assign(document.createElement("canvas"), { width: plan.width, height: plan.height });
  }

  /** Takes the page's colours, and paints the map in them at one pixel a cell. */
  restyle() {
    const style = getComputedStyle(document.documentElement);
    const names = ["floor", "grid", "wall", "ink", "fault"];
    this.colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    const { width, height, obstacles } = this.plan;
    const mask = new ImageData(width, height);
    for (let cell = 0; cell < obstacles.length; cell++) mask.data[4 * cell + 3] = 255 * obstacles[cell];
    const pen = this.bitmap.getContext("2d");
    pen.putImageData(mask, 0, 0);
    pen.globalCompositeOperation = "source-in";
    pen.fillStyle = this.colours.wall;
    pen.fillRect(0, 0, width, height);
    this.groundKey = null;
  }

  /** `view` has the canvas's size, the pixels of a cell, and the pixel of the map's corner. */
  paint(view, state) {
    this.view = view;
    this.radius = Math.max(0.41 * view.cell, 1.8);
    const groundKey = JSON.stringify([view, state.layers.goals, devicePixelRatio]);
    if (groundKey !== this.groundKey) this.paintGround(this.clear(this.ground), state);
    this.groundKey = groundKey;
    this.paintTeam(this.clear(this.team), state);
  }

  clear(canvas) {
    const { width, height } = this.view;
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width + 1, height + 1);
    return pen;
  }

  pixel([x, y]) {
    const { left, top, cell } = this.view;
    return [left + (x + 0.5) * cell, top + (y + 0.5) * cell];
  }

  inSight([x, y]) {
    const { width, height, cell } = this.view;
    return x > -cell && y > -cell && x < width + cell && y < height + cell;
  }

  /** Calls `draw` for every agent, with the pen in its colour. */
  eachAgent(pen, draw) {
    this.plan.byColour.forEach((agents, shade) => {
      pen.fillStyle = pen.strokeStyle = this.plan.palette[shade];
      for (const agent of agents) draw(agent);
    });
  }

  paintGround(pen, state) {
    const { plan, colours } = this;
    const { left, top, cell, width, height } = this.view;
    const area = [left, top, plan.width * cell, plan.height * cell];
    pen.fillStyle = colours.floor;
    pen.fillRect(...area);
    if (cell >= 7) {
      pen.fillStyle = colours.grid;
      for (let x = Math.max(left, left % cell); x < Math.min(width, left + area[2] + 1); x += cell) {
        pen.fillRect(Math.round(x), top, 1, area[3]);
      }
      for (let y = Math.max(top, top % cell); y < Math.min(height, top + area[3] + 1); y += cell) {
        pen.fillRect(left, Math.round(y), area[2], 1);
      }
    }
    pen.imageSmoothingEnabled = cell * devicePixelRatio < 2;
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(this.bitmap, ...area);
    if (!state.layers.goals) return;
    const side = Math.max(0.52 * cell, 2);
    pen.lineWidth = clamp(cell / 12, 1, 3);
    pen.globalAlpha = 0.7;
    this.eachAgent(pen, (agent) => {
      const [x, y] = this.pixel(plan.goal(agent));
      if (this.inSight([x, y])) pen.strokeRect(x - side / 2, y - side / 2, side, side);
    });
    pen.globalAlpha = 1;
  }

  paintTeam(pen, { time, layers, agent: chosen }) {
    const { plan, radius } = this;
    const points = Array.from({ length: plan.agents }, (_, agent) => this.pixel(plan.position(agent, time)));
    const seen = points.map((point) => this.inSight(point));
    pen.lineJoin = "round";
    if (layers.trails && seen.filter(Boolean).length <= MOST_TAILS) this.paintTails(pen, time, seen);
    if (layers.slots) this.paintSlots(pen, time, points);
    if (chosen !== null && chosen < plan.agents) this.paintChosen(pen, time, chosen);
    this.eachAgent(pen, (agent) => {
      if (!seen[agent]) return;
      const [x, y] = points[agent];
      if (radius < 2.5) pen.fillRect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
      else circle(pen, points[agent], radius).fill();
    });
    this.paintNumbers(pen, points, seen);
    this.paintFaults(pen, time);
  }

  /** Strokes an agent's path between two times. */
  strokePath(pen, agent, from, to) {
    [from, to] = [Math.max(from, 0), Math.min(to, this.plan.steps)];
    if (from >= to) return;
    pen.beginPath();
    for (let time = from; time < to; time = Math.floor(time) + 1) {
      pen.lineTo(...this.pixel(this.plan.position(agent, time)));
    }
    pen.lineTo(...this.pixel(this.plan.position(agent, to)));
    pen.stroke();
  }

  paintTails(pen, time, seen) {
    pen.globalAlpha = 0.2;
    // A short, wide stroke over a long, thin one makes a tail that fades.
    for (const [steps, width] of [[TAIL_STEPS, 0.4], [TAIL_STEPS / 2, 0.7]]) {
      pen.lineWidth = Math.max(width * this.radius, 1);
      this.eachAgent(pen, (agent) => seen[agent] && this.strokePath(pen, agent, time - steps, time));
    }
    pen.globalAlpha = 1;
  }

  paintSlots(pen, time, points) {
    const tied = this.plan.agents <= MOST_TAILS;
    pen.lineWidth = clamp(this.view.cell / 14, 1, 2.5);
    this.eachAgent(pen, (agent) => {
      const slot = this.pixel(this.plan.slot(agent, time));
      if (this.inSight(slot)) circle(pen, slot, 1.17 * this.radius).stroke();
      if (!tied) return;
      pen.globalAlpha = 0.55;
      pen.beginPath();
      pen.moveTo(...slot);
      pen.lineTo(...points[agent]);
      pen.stroke();
      pen.globalAlpha = 1;
    });
  }

  /** The chosen agent's whole path, strong behind it and faint ahead, and its goal. */
  paintChosen(pen, time, agent) {
    const { plan, radius } = this;
    pen.strokeStyle = plan.colour(agent);
    pen.lineWidth = clamp(0.35 * radius, 2, 5);
    this.strokePath(pen, agent, 0, time);
    pen.globalAlpha = 0.5;
    this.strokePath(pen, agent, time, plan.steps);
    pen.globalAlpha = 1;
    const [x, y] = this.pixel(plan.goal(agent));
    const half = Math.max(0.5 * this.view.cell, 5);
    pen.strokeStyle = this.colours.ink;
    pen.lineWidth = 2;
    pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
    circle(pen, this.pixel(plan.position(agent, time)), radius + 3.5).stroke();
  }

  paintNumbers(pen, points, seen) {
    const digits = String(this.plan.agents - 1).length;
    const size = Math.round(this.radius * Math.min(1.15, 2.7 / digits));
    if (size < 9) return;
    pen.font = `600 ${size}px system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.fillStyle = "#0c1017";
    points.forEach(([x, y], agent) => seen[agent] && pen.fillText(agent, x, y + 0.36 * size));
  }

  /** A cross on the cell of every fault, and a ring round each agent at fault in this step. */
  paintFaults(pen, time) {
    const { plan, radius } = this;
    const step = Math.min(Math.round(time), plan.steps);
    const arm = Math.max(0.3 * this.view.cell, 4);
    pen.strokeStyle = this.colours.fault;
    pen.lineWidth = clamp(this.view.cell / 10, 2, 4);
    for (const fault of plan.faults) {
      if (fault.step === step) {
        for (const agent of fault.agents) {
          circle(pen, this.pixel(plan.position(agent, time)), Math.max(1.7 * radius, 10)).stroke();
        }
        continue;
      }
      const [x, y] = this.pixel(plan.position(fault.agents[0], fault.step));
      pen.beginPath();
      for (const slope of [1, -1]) {
        pen.moveTo(x - arm, y - slope * arm);
        pen.lineTo(x + arm, y + slope * arm);
      }
      pen.stroke();
    }
  }
}

function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  return pen;
}
