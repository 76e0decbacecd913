//! Every feature, driven through each agent's payloads in a throwaway repository.
