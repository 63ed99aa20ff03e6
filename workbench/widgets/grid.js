// The cards as a grid. AG Grid's free edition has no ranges and no clipboard, so those are added here.
import * as Ag from "nicegui-aggrid";

Ag.ModuleRegistry.registerModules([Ag.AllCommunityModule]);

const theme = Ag.themeQuartz.withParams({
  backgroundColor: "var(--surface)",
  foregroundColor: "var(--ink)",
  accentColor: "var(--accent)",
  borderColor: "var(--line)",
  headerBackgroundColor: "var(--wash)",
  browserColorScheme: "inherit",
  fontFamily: "inherit",
  fontSize: 13.5,
  headerFontWeight: 600,
  rowHeight: 31,
  headerHeight: 34,
  cellHorizontalPadding: 9,
  columnBorder: true,
  wrapperBorder: false,
  wrapperBorderRadius: 0,
});
const collator = new Intl.Collator(undefined, { numeric: true });
const isNumber = (text) => text !== "" && Number.isFinite(Number(text));

// As spreadsheets put cells on the clipboard: tabs between them, and quotes round any with a tab or a line break.
function parseCells(text) {
  const rows = [[]];
  const cell = /(?:"((?:[^"]|"")*)"(?=[\t\n]|$)|([^\t\n]*))(\t|\n|$)/y;
  for (const source = text.replace(/\r\n?/g, "\n").replace(/\n$/, ""); ; ) {
    const [, quoted, plain, end] = cell.exec(source);
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (!end) return rows;
    if (end === "\n") rows.push([]);
  }
}
const quoted = (text) => (/[\t\n]|^"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

export default {
  template: '<div class="tt-grid"></div>',
  props: { sheet: String, marks: String, figures: String, search: String }, // all but the last are JSON
  mounted() {
    this.unanswered = 0;
    this.marked = JSON.parse(this.marks);
    this.measured = JSON.parse(this.figures);
    this.api = Ag.createGrid(this.$el, {
      theme,
      getRowId: ({ data }) => String(data.number),
      readOnlyEdit: true,
      stopEditingWhenCellsLoseFocus: true,
      enterNavigatesVerticallyAfterEdit: true,
      suppressMovableColumns: true,
      suppressScrollOnNewData: true,
      animateRows: false,
      enableBrowserTooltips: true,
      defaultColDef: { cellDataType: false, suppressKeyboardEvent: this.takeKey, wrapHeaderText: true, autoHeaderHeight: true },
      postSortRows: ({ nodes }) => nodes.sort((a, b) => Number(!!a.data.isNew) - Number(!!b.data.isNew)),
      getRowClass: ({ data }) => (data.isNew ? "tt-new-row" : undefined),
      onCellEditRequest: ({ data, colDef, newValue }) => this.type([[data, colDef.context, newValue ?? ""]]),
      onCellEditingStopped: () => setTimeout(this.follow),
      onCellFocused: this.focused,
      onCellMouseOver: ({ event, rowIndex, column }) => event.buttons === 1 && this.reach(rowIndex, column),
      onSortChanged: () => this.select(null),
    });
    this.listeners = { copy: this.copy, cut: this.cut, paste: this.paste, keydown: this.shift, mousedown: this.shift };
    for (const [name, listener] of Object.entries(this.listeners)) document.addEventListener(name, listener, true);
    addEventListener("pagehide", this.finish);
    this.follow();
  },
  beforeUnmount() {
    this.finish();
    for (const [name, listener] of Object.entries(this.listeners)) document.removeEventListener(name, listener, true);
    removeEventListener("pagehide", this.finish);
    this.api.destroy();
  },
  watch: {
    sheet: "follow",
    marks() {
      this.marked = JSON.parse(this.marks);
      this.api.refreshCells({ force: true, columns: this.shown.columns.map((_, index) => `c${index}`) });
    },
    figures() {
      this.measured = JSON.parse(this.figures);
      this.layOut();
      this.api.refreshCells({ force: true, columns: ["uses", "worth"] });
    },
    search() {
      this.select(null);
      this.api.setGridOption("quickFilterText", this.search);
    },
  },
  methods: {
    finish() {
      this.api.stopEditing();
    },
    follow() {
      if (this.unanswered || this.api.isDestroyed() || this.api.getEditingCells().length) return;
      const sheet = JSON.parse(this.sheet);
      // The grid redraws only the rows that are new objects.
      const held = new Map(this.shown?.rows.map((row) => [JSON.stringify(row), row]));
      this.shown = { ...sheet, rows: sheet.rows.map((row) => held.get(JSON.stringify(row)) ?? row) };
      this.layOut();
      this.api.setGridOption("rowData", this.shown.rows);
    },
    layOut() {
      const layout = JSON.stringify([this.shown.columns.map(({ width, ...rest }) => rest), this.measured.titles]);
      if (layout === this.layout || this.api.getEditingCells().length) return;
      this.layout = layout;
      const numbers = {
        colId: "row",
        valueGetter: ({ data }) => data.number,
        valueFormatter: ({ data, value }) => (data.isNew ? "+" : value),
        cellClass: "tt-row-number",
        width: 46,
        minWidth: 46,
        pinned: "left",
        resizable: false,
        suppressNavigable: true,
      };
      const figures = Object.entries(this.measured.titles).map(([name, [title, about]]) => this.figure(name, title, about));
      this.api.setGridOption("columnDefs", [numbers, ...this.shown.columns.map(this.column), ...figures]);
    },
    column({ title, about, width, isName, isWide, isPlayed, isNumeric }, index) {
      const place = ({ data }) => `${data.number}:${index}`;
      return {
        colId: `c${index}`,
        context: index,
        headerName: title,
        headerTooltip: about,
        headerClass: isPlayed ? undefined : "tt-unplayed",
        initialWidth: width,
        flex: isWide ? 1 : undefined,
        minWidth: isWide ? 170 : 50,
        pinned: isName ? "left" : undefined,
        editable: !this.shown.isLocked,
        valueGetter: ({ data }) => data.cells[index] ?? "",
        cellEditorSelector: ({ data }) =>
          data.cells[index]?.includes("\n")
            ? { component: "agLargeTextCellEditor", popup: true, params: { maxLength: 1e5, rows: 4 } }
            : { component: "agTextCellEditor" },
        comparator: (a, b) => (isNumber(a) && isNumber(b) ? a - b : collator.compare(a, b)),
        tooltipValueGetter: (cell) => this.marked.faults[place(cell)] ?? this.marked.edited[place(cell)],
        cellClass: [isNumeric && "tt-numeric", isName && "tt-name", !isPlayed && "tt-unplayed"].filter(Boolean),
        cellClassRules: {
          "tt-bad": (cell) => place(cell) in this.marked.faults,
          "tt-edited": (cell) => place(cell) in this.marked.edited,
          "tt-chosen": ({ node }) => this.isChosen(node.rowIndex, index),
        },
      };
    },
    figure(name, title, about) {
      const of = ({ data }) => this.measured[name][data.number];
      return {
        colId: name,
        headerName: title,
        headerTooltip: about,
        initialWidth: name === "worth" ? 172 : 84,
        pinned: "right",
        sortingOrder: ["desc", "asc", null],
        getQuickFilterText: () => "",
        cellClass: "tt-figure-cell",
        cellClassRules: { "tt-old": () => this.measured.old.includes(name) },
        valueGetter: (cell) => of(cell)?.value ?? null,
        tooltipValueGetter: (cell) => of(cell)?.about,
        cellRenderer: (cell) => {
          const holder = element("div", "tt-worth");
          const { text, bar } = of(cell) ?? {};
          if (bar) {
            const track = holder.appendChild(element("span", "tt-track"));
            const span = track.appendChild(element("i", bar.tone));
            Object.assign(span.style, { left: `${bar.from}%`, right: `${100 - bar.to}%` });
            track.style.setProperty("--zero", `${bar.zero}%`);
          }
          holder.append(element("span", of(cell)?.value == null ? "tt-muted" : "", text));
          return holder;
        },
      };
    },

    async type(typed) {
      const changed = typed.filter(([row, column, text]) => (row.cells[column] ?? "") !== text);
      if (!changed.length || this.shown.isLocked) return;
      const cells = changed.map(([row, column, text]) => [row.number, column, row.cells[column] ?? "", text]);
      const names = Object.fromEntries(changed.map(([row]) => [row.number, row.cells[this.shown.nameColumn] ?? ""]));
      for (const [row, column, text] of changed) row.cells[column] = text;
      this.api.refreshCells();
      const { file, tab, nameColumn } = this.shown;
      this.unanswered += 1;
      await tabletune.outbox.send(tabletune.outbox.newId(), { file, tab, cells, names, nameColumn });
      this.unanswered -= 1;
      this.follow();
    },

    // A range runs from `anchor` to `corner`, each a place in the rows as they are shown, and a column.
    shift(event) {
      this.isExtending = event.shiftKey && (event.type === "mousedown" || event.key.startsWith("Arrow"));
    },
    focused({ rowIndex, column }) {
      const index = column?.getColDef?.().context;
      const row = rowIndex == null ? null : this.api.getDisplayedRowAtIndex(rowIndex)?.data;
      if (!row) return;
      if (this.isExtending && this.anchor) return this.reach(rowIndex, column);
      this.select(index === undefined ? null : [rowIndex, index]);
      this.$emit("choose", row.number, index ?? -1);
    },
    reach(rowIndex, column) {
      const index = column.getColDef().context;
      if (this.anchor && index !== undefined) this.select(this.anchor, [rowIndex, index]);
    },
    select(anchor, corner = anchor) {
      const redraws = String(this.anchor) !== String(this.corner) || String(anchor) !== String(corner);
      [this.anchor, this.corner] = [anchor, corner];
      if (redraws) this.api.refreshCells({ force: true });
    },
    span(axis) {
      return [this.anchor[axis], this.corner[axis]].sort((a, b) => a - b);
    },
    isChosen(...place) {
      if (String(this.anchor) === String(this.corner)) return false;
      return place.every((at, axis) => this.span(axis)[0] <= at && at <= this.span(axis)[1]);
    },
    chosen() {
      const between = ([from, to]) => Array.from({ length: to - from + 1 }, (_, step) => from + step);
      const rows = between(this.span(0)).map((index) => this.api.getDisplayedRowAtIndex(index)?.data);
      return rows.filter(Boolean).map((row) => between(this.span(1)).map((column) => [row, column]));
    },
    isActive() {
      return this.anchor && this.$el.contains(document.activeElement) && !this.api.getEditingCells().length;
    },
    clear() {
      this.type(this.chosen().flatMap((cells) => cells.map((cell) => [...cell, ""])));
    },
    copy(event) {
      if (!this.isActive()) return;
      const lines = this.chosen().map((cells) => cells.map(([row, column]) => quoted(row.cells[column] ?? "")).join("\t"));
      event.clipboardData.setData("text/plain", lines.join("\n"));
      event.preventDefault();
    },
    cut(event) {
      this.copy(event);
      if (this.isActive()) this.clear();
    },
    paste(event) {
      if (!this.isActive()) return;
      event.preventDefault();
      const pasted = parseCells(event.clipboardData.getData("text/plain"));
      if (pasted.flat().length === 1) return this.type(this.chosen().flat().map((cell) => [...cell, pasted[0][0]]));
      let last = this.shown.rows.at(-1).number;
      const typed = pasted.flatMap((texts, down) => {
        const row = this.api.getDisplayedRowAtIndex(this.span(0)[0] + down)?.data ?? { number: ++last, cells: [] };
        return texts.map((text, across) => [row, this.span(1)[0] + across, text]);
      });
      this.type(typed);
    },
    takeKey({ event, editing }) {
      if (editing || !this.anchor) return false;
      const fillsDown = (event.ctrlKey || event.metaKey) && event.key === "d";
      if (!fillsDown && !["Delete", "Backspace"].includes(event.key)) return false;
      event.preventDefault();
      if (event.type !== "keydown") return true;
      const [first, ...below] = this.chosen();
      if (fillsDown) this.type(below.flat().map(([row, column]) => [row, column, first[0][0].cells[column] ?? ""]));
      else this.clear();
      return true;
    },

    removeRows() {
      if (this.anchor) this.type(this.chosen().flatMap(([[row]]) => row.cells.map((_, column) => [row, column, ""])));
    },
    showCell(number, column, edits = false) {
      const rowIndex = this.api.getRowNode(String(number ?? this.shown.rows.at(-1).number))?.rowIndex;
      if (rowIndex == null) return;
      this.isExtending = false;
      this.api.ensureIndexVisible(rowIndex);
      this.api.ensureColumnVisible(`c${column}`);
      this.api.setFocusedCell(rowIndex, `c${column}`);
      if (edits) this.api.startEditingCell({ rowIndex, colKey: `c${column}` });
    },
  },
};
