// An ECharts chart in the page's own colors. A series of the type "interval" is a line from `low` to `high` at each x.
import { echarts } from "nicegui-echart";

function interval(series) {
  const renderItem = (_, api) => {
    const [[x, low], [, high]] = [1, 2].map((end) => api.coord([api.value(0), api.value(end)]));
    const style = { stroke: series.color, lineWidth: series.width ?? 2, lineCap: "round", opacity: series.opacity };
    return { type: "line", shape: { x1: x, y1: low, x2: x, y2: high }, style };
  };
  return { ...series, type: "custom", renderItem, encode: { x: 0, y: [1, 2] }, silent: true, clip: true };
}

export default {
  template: '<div role="img"></div>',
  props: { option: String },
  mounted() {
    this.chart = echarts.init(this.$el, null, { renderer: "svg", width: this.$el.clientWidth || 300 });
    this.chart.on("click", ({ data }) => data?.pick !== undefined && this.$emit("pick", data.pick));
    this.sizes = new ResizeObserver(() => this.$el.clientWidth && this.chart.resize({ width: "auto" }));
    this.sizes.observe(this.$el);
    this.themes = new MutationObserver(this.draw);
    this.themes.observe(document.body, { attributeFilter: ["class"] });
    this.draw();
  },
  beforeUnmount() {
    this.sizes.disconnect();
    this.themes.disconnect();
    this.chart.dispose();
  },
  watch: { option: "draw" },
  methods: {
    draw() {
      const styles = getComputedStyle(document.body);
      const colored = (key, value) =>
        /color$/i.test(key) && String(value).startsWith("--") ? styles.getPropertyValue(value).trim() : value;
      const option = JSON.parse(this.option, colored);
      option.series = option.series?.map((one) => (one.type === "interval" ? interval(one) : one));
      // Drawn as text, and never as HTML, since it may hold a card's name.
      const formatter = ({ data }) => data?.about?.replace(/[{}]/g, "") ?? "";
      option.tooltip = { renderMode: "richText", confine: true, formatter };
      option.textStyle = { fontFamily: styles.fontFamily.replaceAll('"', "'") };
      this.chart.setOption({ animation: false, ...option }, true);
    },
  },
};
