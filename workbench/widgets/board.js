// A game's own picture.
import { h } from "vue";

function shape({ kind, points, fill, stroke, size, text, align }) {
  const [[x, y]] = points;
  const paint = { fill, stroke };
  if (kind === "disc") return h("circle", { ...paint, cx: x, cy: y, r: size, "stroke-width": 0.05 });
  if (kind === "label") {
    // Browsers do not lay out text that is under a pixel high, so it is set large and scaled.
    const anchor = { left: "start", right: "end" }[align] ?? "middle";
    return h("text", { fill, transform: `translate(${x} ${y}) scale(${size / 20})`, "text-anchor": anchor }, text);
  }
  const width = kind === "line" ? size : 0.03;
  return h(kind === "line" ? "polyline" : "polygon", { ...paint, points: points.join(" "), "stroke-width": width });
}

export default {
  props: { marks: String, bounds: String },
  render() {
    const attributes = { viewBox: this.bounds, role: "img", "aria-label": "The board", class: "tt-board" };
    return h("svg", attributes, JSON.parse(this.marks).map(shape));
  },
};
