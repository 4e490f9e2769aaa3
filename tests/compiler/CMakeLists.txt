gputools_add_folders()
