//! Autohand v1 extension packages: validation, store, trust and registry.
