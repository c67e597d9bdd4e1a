// Every use, by the figures, of a BokehJS name that is not documented. A browser test guards each.

// Our figures select, mute and decimate nothing, yet Bokeh would update a glyph for each of those.
const UNUSED_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
const GLYPH_UPDATES = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];

/**
 * Takes over when `view` shows new data. The function returned paints all changed sources before
 * the current task ends; Bokeh's own timer would skip display frames.
 */
export function promptPainter(view) {
  rememberTextWidths();
  const changed = new Set();
  for (const renderer of view.renderer_views.values()) {
    if (!renderer.glyph) continue;
    renderer.update_data = () => changed.add(renderer);
    for (const name of UNUSED_GLYPHS) for (const method of GLYPH_UPDATES) renderer[name][method] = () => {};
    // This would rewrite a style sheet on each paint, for an element that shows nothing.
    renderer.update_position = () => {};
    // Searching for what is off the canvas costs more than letting the canvas clip it.
    renderer._update_masked_indices = () => renderer.all_indices;
    renderer.glyph.index_data = () => {};
  }
  // Bokeh starts to clear half a pixel in, which would leave old dots along the left and top edges.
  const { overlays } = view.canvas_view;
  overlays.clear = () => overlays.ctx.clearRect(-1, -1, overlays.bbox.width + 2, overlays.bbox.height + 2);
  return async () => {
    const renderers = [...changed];
    changed.clear();
    await Promise.all(renderers.map((renderer) => renderer.set_data()));
    if (renderers.length) view.invalidate_painters(...renderers);
    view.repaint();
  };
}

let textWidths = null;

/** Bokeh measures each label three times on every paint. */
function rememberTextWidths() {
  if (textWidths) return;
  textWidths = new Map();
  const graphics = Bokeh.require("core/graphics");
  const measure = graphics.text_width;
  graphics.text_width = (text, font) => {
    const key = font + text;
    return textWidths.get(key) ?? textWidths.set(key, measure(text, font)).get(key);
  };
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
