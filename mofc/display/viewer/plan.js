// A plan, unpacked from what content.py wrote. Cells are (x, y) here: column, then row.

async function unpack(text, Type) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

class Plan {
  static async unpack(content, index) {
    const plan = Object.assign(new Plan(), content, { index });
    plan.obstacles = await unpack(content.obstacles, Uint8Array);
    plan.goals = await unpack(content.goals, Int16Array);
    for (const each of plan.formations) each.goals = await unpack(each.goals, Int16Array);
    plan.offsets = await unpack(content.offsets, Int16Array);
    plan.arrivals = await unpack(content.arrivals, Int32Array);
    plan.shades = await unpack(content.shades, Uint8Array);
    plan.walk(await unpack(content.actions, Uint8Array), await unpack(content.jumps, Int16Array));
    // Drawing all the agents of one colour together is several times faster.
    plan.byColour = plan.palette.map(() => []);
    plan.shades.forEach((shade, agent) => plan.byColour[shade].push(agent));
    return plan;
  }

  /** Fills `paths`, [agents, steps + 1, 2]. An action that is no move takes the next jump. */
  walk(actions, jumps) {
    const paths = (this.paths = new Int16Array(2 * actions.length));
    for (let i = 0, jump = 0; i < actions.length; i++) {
      const move = this.moves[actions[i]];
      paths[2 * i] = move ? paths[2 * i - 2] + move[0] : jumps[jump++];
      paths[2 * i + 1] = move ? paths[2 * i - 1] + move[1] : jumps[jump++];
    }
  }

  /** Where an agent is at a time that may lie between steps, or outside the plan. */
  position(agent, time) {
    return this.between(this.paths, agent * (this.steps + 1), time);
  }

  /** An agent's place in the formation that holds at a time. */
  slot(agent, time) {
    const { goals } = this.formations.findLast((each) => each.from <= Math.max(time, 0));
    const [x, y] = this.between(this.offsets, 0, time);
    return [goals[2 * agent] + x, goals[2 * agent + 1] + y];
  }

  goal(agent) {
    return [this.goals[2 * agent], this.goals[2 * agent + 1]];
  }

  colour(agent) {
    return this.palette[this.shades[agent]];
  }

  holds([x, y]) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  /** A cell as users type it: in metres, where the map has them. */
  spell([x, y]) {
    if (!this.holds([x, y])) return "off the map";
    if (!this.metres) return `x=${x}, y=${y}`;
    const [first, right, down] = this.metres;
    const along = (axis) => Number((first[axis] + x * right[axis] + y * down[axis]).toFixed(3));
    return `x=${along(0)} m, y=${along(1)} m`;
  }

  centre(time) {
    let x = 0, y = 0;
    for (let agent = 0; agent < this.agents; agent++) {
      const [agentX, agentY] = this.position(agent, time);
      x += agentX;
      y += agentY;
    }
    return [x / this.agents, y / this.agents];
  }

  /** The agent nearest to a point, if one is within `reach` cells of it. */
  agentNear([x, y], time, reach) {
    let nearest = null;
    for (let agent = 0; agent < this.agents; agent++) {
      const [agentX, agentY] = this.position(agent, time);
      const distance = Math.hypot(agentX - x, agentY - y);
      if (distance < reach) [nearest, reach] = [agent, distance];
    }
    return nearest;
  }

  between(cells, first, time) {
    time = clamp(time, 0, this.steps);
    const before = 2 * (first + Math.floor(time)), after = 2 * (first + Math.ceil(time));
    const part = time % 1;
    return [
      cells[before] + (cells[after] - cells[before]) * part,
      cells[before + 1] + (cells[after + 1] - cells[before + 1]) * part,
    ];
  }
}
