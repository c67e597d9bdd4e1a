// Starts Bokeh after the first paint, because that takes long enough to keep the text waiting.

const RETRY_AFTER = 2000; // ms

export const bokehStarted = new Promise((resolve) => {
  const load = () => {
    const script = Object.assign(document.createElement("script"), { src: document.getElementById("bokeh").href });
    script.onload = resolve;
    script.onerror = () => (script.remove(), setTimeout(load, RETRY_AFTER));
    document.head.append(script);
  };
  requestAnimationFrame(() => setTimeout(load));
});
