"""Link verdicts: from any source's evidence to a color, for a person and a site's crowd alike."""
