// With no validatorUrl, the page contacts nothing but this gateway.
globalThis.SwaggerUIBundle({ url: '/api/openapi.json', dom_id: '#docs', validatorUrl: null, tagsSorter: 'alpha' });
