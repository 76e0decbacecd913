//! Who wrote each line: an agent's session, a person, or nobody that we can name.
