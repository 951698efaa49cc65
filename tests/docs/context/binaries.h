extern kb_bound *load, *store;
