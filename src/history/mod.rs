//! Reading the record of many commits, ours and other tools'.
