// anywidget's hooks for a view, from hooks that are given the model of its values. See drawn.py.

function withValues({ initialize, render }) {
  const valuesOf = (view) => view.widget_manager.get_model(view.get("values"));
  return {
    async initialize({ model: view }) {
      const model = await valuesOf(view), forget = initialize?.({ model });
      // JupyterLab never lets go of a closed widget, so leave nothing in it.
      model.once("destroy", () => {
        forget?.();
        for (const name of model.keys()) if (!name.startsWith("_")) model.unset(name, { silent: true });
        queueMicrotask(() => model.off());
      });
    },
    render: async ({ model: view, el }) => render({ model: await valuesOf(view), el }),
  };
}
