/* GLib insists on gettext. Knead has no translations, so every message stays as it is. */
char *gettext(const char *text);
char *ngettext(const char *one, const char *many, unsigned long count);
#define dgettext(domain, text) gettext(text)
#define dcgettext(domain, text, category) gettext(text)
#define dngettext(domain, one, many, count) ngettext(one, many, count)
#define textdomain(domain) gettext("messages")
#define bindtextdomain(domain, folder) ((void)(folder))
#define bind_textdomain_codeset(domain, codeset) gettext(codeset)

/* Windows has no such category. */
#define LC_MESSAGES LC_CTYPE
