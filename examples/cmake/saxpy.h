#pragma once

// Queues y = a * x + y on the null stream.
void saxpy(int n, float a, const float* x, float* y);
