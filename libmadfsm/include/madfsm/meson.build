madfsm_generated_headers = []
