// A text editor with completion, and each fault marked on its very word.
import * as CM from "nicegui-codemirror";

const PAUSE = 350; // milliseconds without a key, after which the text is sent
const setFaults = CM.StateEffect.define();
const fromServer = CM.Annotation.define();

const faultMarks = CM.StateField.define({
  create: () => CM.Decoration.none,
  update: (marks, change) => change.effects.find((one) => one.is(setFaults))?.value ?? marks.map(change.changes),
  provide: (field) => CM.EditorView.decorations.from(field),
});

const highlighter = new CM.MatchDecorator({
  regexp: /^#.*|^>.*|^\[.*\]$|\{[^{}]*\}|\*[^*]+\*|\b\d+\b/g,
  decoration: ([text]) => {
    const kind = { "#": "heading", "[": "heading", ">": "remark", "*": "remark", "{": "key" }[text[0]] ?? "digits";
    return CM.Decoration.mark({ class: `tt-${kind}` });
  },
});
const highlights = CM.ViewPlugin.define(
  (view) => ({
    marks: highlighter.createDeco(view),
    update(update) {
      this.marks = highlighter.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export default {
  template: "<div></div>",
  // `target` says which file or cell it edits. All but `text` and `label` are JSON.
  props: { text: String, target: String, faults: String, vocabulary: String, label: String, readonly: Boolean },
  mounted() {
    this.unanswered = 0;
    this.view = new CM.EditorView({ parent: this.$el });
    this.begin();
  },
  beforeUnmount() {
    this.send();
    this.view.destroy();
  },
  watch: {
    target() {
      this.send();
      this.begin();
    },
    text: "follow",
    faults: "mark",
  },
  methods: {
    begin() {
      this.editing = JSON.parse(this.target);
      this.known = this.text;
      const completion = [{ autocomplete: (context) => this.complete(context) }];
      const extensions = [
        CM.basicSetup,
        CM.EditorView.lineWrapping,
        CM.EditorState.readOnly.of(this.readonly),
        CM.EditorState.languageData.of(() => completion),
        CM.EditorView.contentAttributes.of({ "aria-label": this.label }),
        CM.EditorView.updateListener.of((update) => this.changed(update)),
        CM.EditorView.domEventHandlers({ blur: () => void this.send() }),
        faultMarks,
        highlights,
      ];
      const anchor = this.editing.place ? this.text.length : 0;
      this.view.setState(CM.EditorState.create({ doc: this.text, selection: { anchor }, extensions }));
      this.mark();
    },
    edit() {
      const text = this.view.state.doc.toString();
      const { place, ...where } = this.editing;
      return place ? { ...where, cells: [[...place, this.known, text]], typing: true } : { ...where, before: this.known, text };
    },
    showReadBack({ doc, selection }) {
      const lines = [...(this.$el.parentNode?.querySelectorAll("[data-line]") ?? [])];
      const number = String(doc.lineAt(selection.main.head).number);
      for (const line of lines) line.toggleAttribute("data-here", line.dataset.line === number);
      lines.find((line) => line.dataset.line === number)?.scrollIntoView({ block: "center", behavior: "smooth" });
    },
    changed(update) {
      if (update.selectionSet) this.showReadBack(update.state);
      if (!update.docChanged || update.transactions.some((one) => one.annotation(fromServer))) return;
      this.unsent ??= tabletune.outbox.newId();
      tabletune.outbox.keep(this.unsent, this.edit());
      clearTimeout(this.timer);
      this.timer = setTimeout(this.send, PAUSE);
    },
    async send() {
      if (!this.unsent) return;
      const answered = tabletune.outbox.send(this.unsent, this.edit());
      this.unsent = null;
      this.known = this.view.state.doc.toString();
      this.unanswered += 1;
      await answered;
      this.unanswered -= 1;
      this.follow();
    },
    follow() {
      if (this.unsent || this.unanswered) return;
      const held = this.view.state.doc.toString();
      // A cell loses its spare spaces, but not from under the fingers of whoever is typing in it.
      const plain = (text) => (this.editing.place ? text.normalize().split(/\s+/).join(" ").trim() : text);
      if (plain(held) !== plain(this.text)) {
        let [from, end] = [0, 0];
        const most = Math.min(held.length, this.text.length);
        while (from < most && held[from] === this.text[from]) from += 1;
        while (end < most - from && held.at(-1 - end) === this.text.at(-1 - end)) end += 1;
        const changes = { from, to: held.length - end, insert: this.text.slice(from, this.text.length - end) };
        this.view.dispatch({ changes, annotations: fromServer.of(true) });
      }
      this.known = this.text;
      this.mark();
    },
    mark() {
      if (this.unsent || this.unanswered) return;
      const text = this.view.state.doc.toString();
      const at = (position) => [...text].slice(0, position).join("").length; // Python counts an emoji as one
      const marks = JSON.parse(this.faults)
        .filter(({ start, end }) => at(start) < at(end))
        .map(({ start, end, message }) =>
          CM.Decoration.mark({ class: "tt-fault", attributes: { title: message } }).range(at(start), at(end)),
        );
      this.view.dispatch({ effects: setFaults.of(CM.Decoration.set(marks, true)) });
    },
    complete(context) {
      const { words, names, sentences } = JSON.parse(this.vocabulary);
      const word = context.matchBefore(/[\p{L}']*/u);
      if (word.text.length < 2 && !context.explicit) return null;
      const startsSentence = /(^|[.:!-])\s*$/.test(context.state.sliceDoc(context.state.doc.lineAt(word.from).from, word.from));
      const cased = (one) => (/^\p{Lu}/u.test(word.text) ? one[0].toUpperCase() + one.slice(1) : one);
      const options = [
        ...(startsSentence ? sentences : []).map((label) => ({ label, detail: "example", boost: 2 })),
        ...names.map((label) => ({ label, detail: "card", boost: 1 })),
        ...words.map((one) => ({ label: cased(one) })),
      ];
      const begun = word.text.toLowerCase();
      const fitting = options.filter(({ label }) => label.toLowerCase().startsWith(begun));
      // After a whole word, Enter must make a new line.
      return fitting.some(({ label }) => label.toLowerCase() === begun) ? null : { from: word.from, options: fitting };
    },
    insert(text) {
      const before = this.view.state.sliceDoc(0, this.view.state.selection.main.from);
      if (!this.readonly) this.view.dispatch(this.view.state.replaceSelection(/\S$/.test(before) ? ` ${text}` : text));
    },
    showLine(number) {
      const { from } = this.view.state.doc.line(Math.min(number, this.view.state.doc.lines));
      this.view.dispatch({ selection: { anchor: from }, effects: CM.EditorView.scrollIntoView(from, { y: "center" }) });
      this.view.focus();
    },
  },
};
