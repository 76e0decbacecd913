//! Notes that go with branches: pushing, fetching and forgetting.
