#include "harness/report/html.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <stdbool.h>
#include <stdlib.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --rule: #d4d9df;\n"
    "  --band: #f4f6f8; --accent: #005a8e }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #14171c; --ink: #dfe4ea;\n"
    "  --rule: #39414b; --band: #1d222a; --accent: #7cc4f0 } }\n"
    "body { max-width: 72rem; margin: 0 auto; padding: 0 1rem 3rem; background: var(--page);\n"
    "  color: var(--ink); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: break-word }\n"
    "h1, h2, h3 { line-height: 1.2 }\n"
    "h2 { margin-top: 2.2rem; padding-bottom: .3rem; border-bottom: 1px solid var(--rule) }\n"
    "li { margin: .4rem 0 }\n"
    "table { display: block; overflow-x: auto; margin: 1rem 0; border-collapse: collapse;\n"
    "  font-size: .875rem; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--rule); vertical-align: top }\n"
    "th:not([align]) { text-align: left }\n"
    "td[align=right] { white-space: nowrap }\n"
    "tr { background: var(--page) }\n"
    "tbody tr:nth-child(odd) { background: var(--band) }\n"
    "tr > :first-child { position: sticky; left: 0; background: inherit }\n"
    "td:first-child { min-width: 5.5rem }\n"
    "td strong, summary { color: var(--accent) }\n"
    "summary { cursor: pointer; margin: .5rem 0 }\n"
    "img { max-width: 100%; height: auto; border-radius: 6px }\n"
    "@media (max-width: 30rem) { h1 { font-size: 1.5rem } th, td { padding: .25rem .35rem }\n"
    "  table { font-size: .8rem } ul { padding-left: 1.2rem }\n"
    "  td + td:not(:nth-child(2):last-child) { white-space: nowrap } }\n"
    "</style>\n";

static bool embed_images(cmark_node *root, const char *folder, GError **error)
{
    bool fine = true;
    cmark_iter *walk = cmark_iter_new(root);
    for (cmark_event_type event; fine && (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        if (event != CMARK_EVENT_ENTER || cmark_node_get_type(node) != CMARK_NODE_IMAGE)
            continue;
        g_autofree char *path = g_build_filename(folder, cmark_node_get_url(node), NULL);
        g_autofree char *picture = NULL;
        gsize length = 0;
        fine = g_file_get_contents(path, &picture, &length, error);
        g_autofree char *encoded = g_base64_encode((const guchar *)picture, length);
        g_autofree char *address = g_strconcat("data:image/svg+xml;base64,", encoded, NULL);
        cmark_node_set_url(node, address);
    }
    cmark_iter_free(walk);
    return fine;
}

char *html_page(const char *title, const char *markdown, const char *folder, GError **error)
{
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, markdown, strlen(markdown));
    cmark_node *root = cmark_parser_finish(parser);

    char *whole = NULL;
    if (embed_images(root, folder, error)) {
        /* "Unsafe" lets through the folds and the embedded plots. */
        char *body =
            cmark_render_html(root, CMARK_OPT_UNSAFE, cmark_parser_get_syntax_extensions(parser));
        g_autofree char *name = g_markup_escape_text(title, -1);
        whole = g_strconcat(head, "<title>", name, "</title>\n</head>\n<body>\n", body,
                            "</body>\n</html>\n", NULL);
        free(body);
    }
    cmark_node_free(root);
    cmark_parser_free(parser);
    return whole;
}
