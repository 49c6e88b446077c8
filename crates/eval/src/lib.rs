//! Scores metrics on labelled corpora.
