const domNode = document.getElementById("swagger");

SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
  validatorUrl: null, // It would send the schema's address to another site.
});

// Swagger UI leaves its fields unnamed, and its examples out of the keyboard's reach.
new MutationObserver(() => {
  for (const example of domNode.querySelectorAll("pre:not([tabindex])")) example.tabIndex = 0;
  for (const field of domNode.querySelectorAll(":is(select, textarea):not([aria-label])")) {
    field.setAttribute("aria-label", field.closest("[data-param-name]")?.dataset.paramName ?? "Body");
  }
}).observe(domNode, { childList: true, subtree: true });
