// The pattern of a random square matrix, or a directed graph, in compressed rows.
#pragma once

#include "contest.h"

#include <algorithm>
#include <numeric>

struct Sparse {
    std::vector<int> starts; // one more than there are rows
    std::vector<int> columns;
};

inline Sparse random_sparse(int rows, int shortest, int longest)
{
    std::vector<int> lengths = random_ints(rows, shortest, longest);
    std::vector<int> starts(rows + 1);
    std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
    std::vector<int> columns = random_ints(starts.back(), 0, rows - 1);
    for (int row = 0; row < rows; row++)
        std::sort(columns.begin() + starts[row], columns.begin() + starts[row + 1]);
    return {starts, columns};
}
