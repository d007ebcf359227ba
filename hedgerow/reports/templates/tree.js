{
  const tree = data.tree;
  const { chance: CHANCE, leaf: LEAF } = tree.owners;
  const [DRAWN_WHOLE, LISTED] = [160, 40];
  const children = tree.parent.map(() => []);
  tree.parent.forEach((parent, node) => node && children[parent].push(node));
  const label = (node) => tree.labels[tree.label[node]];
  const infoset = (node) => tree.sets[tree.owner[node]][tree.infoset[node]];
  const chance = (node) => (tree.owner[tree.parent[node]] === CHANCE ? tree.chance[node] : infoset(tree.parent[node])[1][tree.move[node]]);
  const [panel, drawing] = [html("div", {}), html("div", { class: "scroll drawing wide" })];

  function pathTo(node) {
    const path = [];
    for (; node; node = tree.parent[node]) path.push(node);
    return path.reverse();
  }

  function describe(node, reach) {
    const go = (child) => html("button", { click: () => show(child, true) }, label(child));
    const heading = (text) => html("h2", { tabindex: -1 }, text);
    if (tree.owner[node] === LEAF) return [heading(`The end: player 0 gets ${number(tree.payoff[node], 6)}`), html("p", { class: "quiet" }, `Play gets here with probability ${number(reach, 3)}.`)];
    if (!children[node].length) return [heading("The page ends here"), html("p", { class: "note" }, "Write a report from this line to see further.")];
    if (tree.owner[node] === CHANCE) {
      if (children[node].length <= LISTED) return [heading("Chance"), html("div", { class: "row" }, children[node].map((child) => fill(go(child), {}, [html("span", { class: "quiet" }, ` ${percent(chance(child))}`)])))];
      const list = html("select", { "aria-label": "outcome" }, children[node].map((child) => html("option", { value: child }, `${label(child)} (${number(chance(child), 3)})`)));
      return [heading("Chance"), html("div", { class: "row" }, list, html("button", { click: () => show(Number(list.value), true) }, "Go"))];
    }
    const [name, , values, visits] = infoset(node);
    return [heading(`Player ${tree.owner[node]} knows: ${name || "nothing yet"}`),
      html("p", { class: "quiet" }, visits ? `Play reaches this information set with probability ${number(visits, 3)}, and this node of it with ${number(reach, 3)}.` : "Play never reaches this information set."),
      html("div", { class: "scroll" }, tableOf(["action", "probability", "value to player 0"], children[node].map((child) => [go(child), [percent(chance(child)), bar(chance(child))], number(values[tree.move[child]])])))];
  }

  function show(node, focus) {
    const path = pathTo(node);
    const crumb = (step, text) => html("button", { class: step === node && "current", click: () => show(step, true) }, text);
    put(panel, html("nav", { class: "row", "aria-label": "moves so far" }, crumb(0, tree.start.join(", ") || "Start"), path.map((step) => crumb(step, label(step)))),
      describe(node, path.reduce((reach, step) => reach * chance(step), 1)));
    if (tree.parent.length <= DRAWN_WHOLE) put(drawing, draw(node));
    if (focus) panel.querySelector("h2").focus({ preventScroll: true });
  }

  // Left to right, a leaf to a line. Dashed arcs join the nodes of one information set.
  function draw(current) {
    const [places, shapes, arcs, last] = [[], [], [], new Map()];
    let lines = 0;
    (function place(node, depth) {
      children[node].forEach((child) => place(child, depth + 1));
      const below = children[node].map((child) => places[child][1]);
      places[node] = [16 + 140 * depth, below.length ? (below[0] + below.at(-1)) / 2 : 22 + 25 * lines++];
    })(0, 0);
    const edges = places.map(([x, y], node) => {
      const owner = tree.owner[node];
      const decides = owner !== CHANCE && owner !== LEAF;
      if (decides) {
        const mates = tree.owner[current] === owner && tree.infoset[current] === tree.infoset[node];
        const [x0, y0] = last.get(infoset(node)) ?? [x, y];
        arcs.push(svg("path", { d: `M${x0} ${y0}Q${x + 24 + (y - y0) / 9} ${(y0 + y) / 2} ${x} ${y}`, fill: "none", stroke: owner ? ORANGE : BLUE, "stroke-dasharray": "3 4", "stroke-width": mates ? 2.5 : 1, opacity: mates ? 1 : 0.55 }));
        last.set(infoset(node), [x, y]);
      }
      const style = { fill: decides ? (owner ? ORANGE : BLUE) : owner === CHANCE ? GREY : "#fff", stroke: "#1c2126", "stroke-width": node === current ? 3 : 0.5 };
      const name = decides ? infoset(node)[0] : owner === CHANCE ? "chance" : `payoff ${tree.payoff[node]}`;
      shapes.push(svg("g", { tabindex: -1, click: () => show(node, true) }, svg("title", {}, name),
        owner === 1 ? svg("rect", { x: x - 6, y: y - 6, width: 12, height: 12, ...style }) : svg("circle", { cx: x, cy: y, r: owner === LEAF ? 3 : 7, ...style }),
        owner === LEAF ? svg("text", { x: x + 8, y: y + 4, "font-weight": 650 }, number(tree.payoff[node])) : null));
      if (!node) return null;
      const [x0, y0] = places[tree.parent[node]];
      shapes.push(svg("text", { x: x - 11, y: y - 5, "text-anchor": "end" }, `${label(node).slice(0, 13)} ${Math.round(100 * chance(node))}%`));
      return svg("path", { d: `M${x0} ${y0}L${x0 + 26} ${y}H${x}`, fill: "none", stroke: chance(node) > 5e-5 ? "#56616b" : "#ccd2d8", "stroke-width": 1 + 2 * chance(node) });
    });
    const size = { width: Math.max(...places.map((at) => at[0])) + 70, height: 25 * lines + 20 };
    return [html("p", { class: "quiet" }, "Circles are player 0, squares player 1, and grey is chance. Dashes join nodes that a player cannot tell apart."),
      svg("svg", { ...size, role: "img", "aria-label": "the whole game tree" }, edges, arcs, shapes)];
  }

  put(document.getElementById("tree"),
    tree.whole ? null : html("p", { class: "note" }, "This page holds the first moves of the tree. To go further, name a line: hedgerow report SAVED --line \"move, move\"."),
    html("div", { class: "split" }, panel, tree.parent.length <= DRAWN_WHOLE ? drawing : null));
  show(0, false);
}
