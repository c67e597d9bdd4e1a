// Every use, by the figures, of a BokehJS name that is not documented. A browser test guards each.

/** Runs `update`, then paints in this display frame: Bokeh's own timer would skip some. */
export function paintAfter(view, update) {
  if (!view.is_paused) {
    view.pause();
    let isDue = true;
    const paint = () => {
      if (!isDue) return;
      isDue = false;
      view.unpause(true);
      view.repaint();
    };
    // Bokeh digests new data in microtasks. Whichever of these two comes first follows them.
    requestAnimationFrame(paint);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (port1.close(), paint());
    port2.postMessage(null);
  }
  update();
}

export function setData(source, data) {
  source.setv({ data }, { sync: false, check_eq: false });
}

/** While `isTakenOver()`, `paint(ctx)` draws the renderer, and Bokeh skips indexing its data. */
export function shareRenderer(view, renderer, isTakenOver, paint) {
  const rendererView = view.renderer_views.get(renderer);
  const { set_data, _paint } = rendererView;
  rendererView.set_data = async (...args) => isTakenOver() || set_data.apply(rendererView, args);
  rendererView._paint = (ctx) => (isTakenOver() ? paint(ctx) : _paint.call(rendererView, ctx));
}

/** The figure's layers as painted, bottom first. */
export const canvasesOf = ({ canvas_view }) => [canvas_view.primary.canvas, canvas_view.overlays.canvas];

export function discard(view) {
  const { document } = view.model;
  document.clear();
  Bokeh.documents.splice(Bokeh.documents.indexOf(document), 1);
}
