//! Reads word lists and labelled corpora as people save them.
