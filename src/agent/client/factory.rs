//! Factory Droid, from its documentation.

use super::{ALIKE, Client, claude};

pub const FACTORY: Client = Client {
    name: "factory",
    title: "Factory Droid",
    program: "droid",
    home: |env| env.home.join(".factory"),
    user_file: "settings.json",
    project_file: ".factory/settings.json",
    events: claude::COMMON_EVENTS,
    ..ALIKE
};
