// What every screen needs: the outbox, the theme and the shortcuts.
"use strict";

window.tabletune = (() => {
  const prefix = `tabletune:${location.pathname.split("/")[2]}:`;
  const waiting = new Map();
  const attempt = (action) => {
    try {
      return action();
    } catch {
      return undefined; // a browser may refuse to store anything
    }
  };

  // An edit stays in the browser's storage until the server has it in the draft. A later page sends any that is left.
  const outbox = {
    newId: () => `${Date.now()}-${String(Math.round(performance.now() * 10)).padStart(12, "0")}`,
    keep: (id, edit) => attempt(() => localStorage.setItem(prefix + id, JSON.stringify(edit))),
    send(id, edit) {
      outbox.keep(id, edit);
      emitEvent("edit", { id, ...edit });
      return new Promise((resolve) => waiting.set(id, resolve));
    },
    done(id) {
      attempt(() => localStorage.removeItem(prefix + id));
      waiting.get(id)?.();
      waiting.delete(id);
    },
    sendLeftovers() {
      for (const key of attempt(() => Object.keys(localStorage).sort()) ?? []) {
        const id = key.slice(prefix.length);
        if (key.startsWith(prefix) && Number.parseInt(id) < performance.timeOrigin) {
          outbox.send(id, JSON.parse(localStorage.getItem(key)));
        }
      }
    },
  };

  function switchTheme() {
    Quasar.Dark.toggle();
    attempt(() => localStorage.setItem("tabletune-theme", Quasar.Dark.isActive ? "dark" : "light"));
  }

  addEventListener("load", () => {
    const theme = attempt(() => localStorage.getItem("tabletune-theme"));
    if (theme) Quasar.Dark.set(theme === "dark");
    document.querySelector("#popup").lastElementChild.textContent =
      "Your edits are kept. If its window was closed, run tabletune open again.";
    document.querySelector("#popup").firstElementChild.textContent = "The workbench has stopped answering.";
  });

  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const key = event.key.toLowerCase();
    const isTyping = event.target.closest?.("input, textarea, .cm-editor");
    const wanted = { s: "save", z: !isTyping && (event.shiftKey ? "redo" : "undo"), y: !isTyping && "redo" }[key];
    if (wanted) {
      event.preventDefault();
      if (wanted === "save") document.activeElement?.blur(); // which sends what is being typed
      setTimeout(() => emitEvent(wanted), 30);
    }
  });

  // The cookie has the token now, so it need not stay in the address bar or the history.
  if (location.search.includes("token=")) history.replaceState(null, "", location.pathname);

  return { outbox, switchTheme };
})();
