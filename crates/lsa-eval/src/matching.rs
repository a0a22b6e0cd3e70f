//! The assignment problem, by shortest augmenting paths, in `O(rows²·columns)`.

/// The largest sum with a column of its own for each row. There are no more rows than columns.
pub(crate) fn best_matching(gains: &[Vec<f64>]) -> f64 {
    let columns = gains.first().map_or(0, Vec::len);
    let mut row_price = vec![0.0; gains.len()];
    let mut column_price = vec![0.0; columns];
    let mut owner: Vec<Option<usize>> = vec![None; columns];
    for new_row in 0..gains.len() {
        // Dijkstra over the columns, on costs that the prices keep from being negative.
        let mut distance = vec![f64::INFINITY; columns];
        let mut is_settled = vec![false; columns];
        let mut came_from: Vec<Option<usize>> = vec![None; columns];
        let mut row = new_row;
        let mut via = None;
        let mut reached = 0.0;
        let mut column = loop {
            for column in (0..columns).filter(|&column| !is_settled[column]) {
                let through = reached + row_price[row] + column_price[column] - gains[row][column];
                if through < distance[column] {
                    (distance[column], came_from[column]) = (through, via);
                }
            }
            let open = (0..columns).filter(|&column| !is_settled[column]);
            let nearest = open
                .min_by(|&a, &b| distance[a].total_cmp(&distance[b]))
                .expect("a column is free");
            (is_settled[nearest], reached, via) = (true, distance[nearest], Some(nearest));
            match owner[nearest] {
                Some(owner) => row = owner,
                None => break nearest,
            }
        };
        row_price[new_row] -= reached;
        for settled in (0..columns).filter(|&column| is_settled[column]) {
            column_price[settled] += reached - distance[settled];
            owner[settled].iter().for_each(|&row| row_price[row] -= reached - distance[settled]);
        }
        while let Some(previous) = came_from[column] {
            (owner[column], column) = (owner[previous], previous);
        }
        owner[column] = Some(new_row);
    }
    owner.iter().enumerate().filter_map(|(column, row)| row.map(|row| gains[row][column])).sum()
}
