//! All that the author of a spelld metric needs: the trait, the C ABI and the export macro.
